require "json"

text = '{"a": [1, -2.5e3, 12345678901234567890123, null, true], /* note */ "é\n": {"\ud83d\ude00": "\u00e9\"\/"}}'
value = JSON.parse(text)
p value, JSON.parse(text, symbolize_names: true, freeze: true).then { [it.keys, it[:a].frozen?] }
puts value.to_json, JSON.pretty_generate([value, [], {}]), JSON.generate(value, ascii_only: true, script_safe: true)
puts JSON.generate([1e14, 1e15, 1.5e16, 1e-4, 1e-5, -1.5e-9, 1e-10, 5e-324, :symbol, 1..2, "\x01\x7f"])
["", "[1,]", "{1}", '{"a" 1}', "[1 2]", "nul", "NaN", "01", "1.", '"abc', '"\u12"', '"\ud800"', "1 2", "[" * 101].each do |bad|
  JSON.parse(bad)
rescue JSON::ParserError => error
  p error
end
[Float::NAN, "\xff", [].tap { it << it }].each { |bad| JSON.generate(bad) rescue p $! }
