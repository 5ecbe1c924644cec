def subject(xs, ys, n)
  total = 0.0
  i = 0
  while i < n
    total += ys[i] = xs[i] * 2.5
    i += 1
  end
  total
end

100.times { subject([0.5, 1.5], [0.0, 0.0], 2) }
