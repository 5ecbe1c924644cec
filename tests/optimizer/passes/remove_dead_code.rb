def subject(n)
  _unused = n.to_f * 2.0
  n
end

100.times { |n| subject(n) }
