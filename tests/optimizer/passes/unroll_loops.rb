def subject(n)
  i = 0
  while i < 2
    n ^= i
    i += 1
  end
  n
end

100.times { subject(it) }
