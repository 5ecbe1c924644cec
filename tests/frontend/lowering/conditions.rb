def sign(n)
  if n > 0 && block_given?
    yield n
  elsif n < 0 || n.nil?
    -1
  end
end

def name(n)
  case n
  when 0, 1 then :few
  else n&.name || :many
  end
end
