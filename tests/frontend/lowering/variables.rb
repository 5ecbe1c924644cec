def gcd(a, b)
  a, b = b, a % b while b != 0
  a
end

def total(list, start = 0)
  list.each { |item| start += item * 2 }
  @last = start
end
