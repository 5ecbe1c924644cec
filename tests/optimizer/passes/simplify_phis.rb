def subject(n)
  step = n
  while n > 0
    step = step
    n -= step
  end
  n
end

100.times { |n| subject(n) }
