require "json"

def attempt
  p yield
rescue JSON::JSONError, SystemStackError => error
  p error.class, error.message[0, 80]
end

text = '{"a": [1, -2.5e3, 12345678901234567890, "\u00e9\ud83d\ude00\n"], /* note */ "b\t": {"c": null}} // end'
p JSON.parse(text), JSON.parse(text, symbolize_names: true), JSON.parse(text, freeze: true)["a"].last.frozen?
p JSON.parse("[NaN, 1,]", allow_nan: true, allow_trailing_comma: true), JSON.parse("1.5", decimal_class: Rational)
p JSON.load('[1, {"a": 2}]', ->(value) { value.is_a?(Integer) ? value + 1 : value })
["[1,\n2,\n x]", '{"a":1,}', '"\ud83d"', '"a\q"', "01", "[[1]] x", "/* x", '"abc'].each do |bad|
  attempt { JSON.parse(bad) }
end
attempt { JSON.parse('{"a":1,"a":2}', allow_duplicate_key: false) }
attempt { JSON.parse("[" * 101 + "1") }

class Point
  def to_json(*arguments) = { x: 1, nested: [2] }.to_json(*arguments)
end
puts JSON.pretty_generate([Point.new, {}, [], { a: :b, 1 => 2**70 }, Class.new(Array).new(1, 1e15), 1e-7])
puts JSON.generate("é\u2028/😀\1\"", ascii_only: true), JSON.generate("é\u2028/", script_safe: true)
attempt { JSON.generate([Float::NAN]) }
attempt { JSON.generate("\xFF") }
attempt { JSON.generate([Point.new], strict: true) }
attempt { JSON.generate([].tap { it << it }) }

large = Array.new(300) { |index| { "key #{index % 70}" => ["x" * index, index * 0.5] } }
p JSON.parse(JSON.generate(large)) == large
