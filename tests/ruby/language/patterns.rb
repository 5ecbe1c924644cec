class Point
  def deconstruct = [1, 2].tap { puts "deconstruct" }
  def deconstruct_keys(keys) = { x: 1, y: 2 }.tap { p keys }
end

def kind(value)
  limit = 10
  case value
  in nil | true then "special"
  in Integer => n if n > limit then "big #{n}"
  in ^limit then "the limit"
  in ..0 then "small"
  in [] then "empty"
  in [Integer => only] then "only #{only}"
  in [:tag, *middle, last] then "tagged #{middle} #{last}"
  in [*before, String => text, :mark, *after] then "found #{before} #{text} #{after}"
  in { name: String => name, **nil } then "just #{name}"
  in { name:, **others } then "#{name} and #{others}"
  in {} then "no pairs"
  in Point(x:, y: ^(x + 1)) then "point #{x}"
  else "other"
  end
end
[nil, 11, 10, -1, [], [1], [:tag, 1, 2, 3], [0, "a", "b", :mark, 9], { name: "n" }, { name: 1, age: 2 }, {}, Point.new, 5]
  .each { puts kind(it) }

p((1 in String), ([1, [2]] in [_, [inner]]), inner)

def mismatch
  yield
rescue NoMatchingPatternError, TypeError => error
  puts "#{error.class}: #{error.message}"
end
mismatch { 1 => String }
mismatch { 1 => [] }
mismatch { 1 => { a: } }
mismatch { [1] => [_, _] }
mismatch { [1] => [_, _, *] }
mismatch { [1] => [*, 2, *] }
mismatch { { a: 1 } => { b: } }
mismatch { { a: 1 } => {} }
mismatch { { a: 1, b: 2 } => { a:, **nil } }
mismatch { case 1; in 1 if false then end }
mismatch { case 1; in 2 then 2; in 3 then 3 end }
odd = Object.new
def odd.deconstruct = 1
mismatch { odd in [] }
mismatch { case "text"; in 2 then 2; in 3 then 3 end }
