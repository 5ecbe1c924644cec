def subject(n)
  return 0 if n < 3

  n < 3 ? 1 : n + 2
end

100.times { |n| subject(n) }
