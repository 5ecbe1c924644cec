def choose(value)
  case value
  when 1, :one then :first
  when -2 then nil
  when 3, 1, :three, 4 then :third
  when :nothing
  when 5..6, 7 then :later
  when 2**64 then :big
  else :other
  end
end
values = [1, :one, -2, 3, :three, 4, :nothing, 5, 7, 8, :two, 1.0, 3r, 2**64, nil, "1"]
p values.map { choose(it) }

class Integer
  def ===(other) = other == self + 1
end
p values.map { choose(it) }
