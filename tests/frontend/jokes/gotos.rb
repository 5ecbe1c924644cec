def out_of_begin
  n = 0
  __label__ :again
  begin
    begin
      n += 1
      raise "x" if n == 2
      __goto__ :again if n < 3
    rescue
      __goto__ :again
    ensure
      print "e#{n} "
    end
  end
  p [n, $!]
end
out_of_begin

def into_loop(i)
  sum = 0
  __goto__ :inside
  while i < 100_000
    sum += 1
    __label__ :inside
    i += 1
  end
  sum
end
p into_loop(0)

def tangled(n)
  steps = 0
  __goto__ :odd if n.odd?
  __label__ :even
  n /= 2
  steps += 1
  __goto__ :even if n.even?
  __label__ :odd
  return steps if n == 1
  n = 3 * n + 1
  steps += 1
  __goto__ :even
end
p (1..3000).map { tangled(it) }.max

def from_below
  __goto__ :last
  __label__ :first
  return :done
  __label__ :last
  __goto__ :first
end
p from_below
[1, 2].each do |k|
  if k == 1
    __goto__ :other
  else
    puts "else"
    __label__ :other
    puts "other #{k}"
  end
end
p eval("i = 0; __label__ :a; i += bitblt.size; __goto__ :a if i < 100; i")
