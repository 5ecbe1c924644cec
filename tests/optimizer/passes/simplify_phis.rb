def subject(n)
  step = n
  while n > 0
    step = 1 if 2 < 1
    n -= step
  end
  n
end

100.times { |n| subject(n) }
