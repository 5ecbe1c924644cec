# The short ways of common methods must agree with the general ones, at the edges where one hands over to the other.
require "bigdecimal"
require "date"
require "strscan"

def attempt
  yield
rescue StandardError => error
  error.class
end

puts "joins"
pieces = ["", "a", "é", "\xff", "é".b, "a".encode("US-ASCII"), "é".encode("ISO-8859-1"), "x" * 17, 1]
pieces.product(pieces, [nil, "-", "é"]) { |*items, between| print attempt { items.join(between).then { "#{it.b.sum}#{it.encoding.name[0, 2]}#{it.valid_encoding?.to_s[0]} " } } }
puts

puts "String keys"
[3, 40].each do |size|
  table = (0..size).to_h { ["k" * it, it] }
  copy = table.dup
  copy.delete("kk")
  copy["new"] = 1
  p (0..size).all? { table["k" * it] == it && table[("k" * it).b] == it && !table.key?("#{"k" * it}j") }, table["new"], copy.dup.size
end
p({ "é" => 1 }["é".b], { "a" => 1 }.compare_by_identity["a".dup])

puts "first bytes"
patterns = [/a/, /A/i, /k/i, /é/i, /[a-c]x/, /(?=b)/, /\Ab/, /^b/, /b?/, /\bb/, /(?<=a)b/, /a|\z/, /.*b/m, /\Gb/]
["", "a", "A", "ab", "\u212a", "É", "x\nb", "#{"z" * 30}bx"].each do |text|
  p patterns.map { |pattern| [text =~ pattern, text.index(pattern, 1), StringScanner.new(text).skip(pattern)] }
end

puts "a scanner's last match"
scanner = StringScanner.new("ab cd")
scanner.scan(/(a)(b)/)
copy = scanner.dup
scanner.skip(" ")
p copy[2], scanner.matched, scanner[1], copy.scan(/ (c)/), scanner.getch, copy[1], scanner.pre_match

puts "records"
["NX" * 3, "xC", "XC", "CXX", "nxxv", "x", "q>l<", "Cx0C", "gX"].each do |template|
  p attempt { [258, -3, 2**40].pack(template) }, attempt { [2**70, 1.5, 3].pack(template) }, attempt { "abcdefghijkl".unpack(template) }
  p attempt { "abcde".unpack(template, offset: 5) }
end

puts "times"
format = "%Y %m %d %H %M %S %b %a %F %T %z %:z %::z %: %-d %e"
[Time.utc(12, 3, 4), Time.utc(-1), Time.utc(12_345, 12, 31, 23, 59, 59), Time.new(2024, 2, 29, 1, 2, 3, "-00:30"), Time.at(0, in: 3601.5r)].each do |time|
  puts time.strftime(format), time.iso8601
end
puts Date.new(-4, 1, 2).strftime(format), DateTime.new(2024, 5, 6, 7, 8, 9, "-03:30").strftime(format)

puts "decimals"
%w[1 -1.50 0.0 -0 .5 -.5 1. 1.2.3 - 007.10 999999999999999999 1e3 1_0].each { |text| p attempt { BigDecimal(text) } }
p [18, 19, 20, 38, 39, 200].flat_map { [10**it - 1, 10**it, 10**it + 1] }.map { BigDecimal(it).then { |n| [n.exponent, n.n_significant_digits] } }
p %w[1 -2 0.125 1e40].product(%w[3 -8 7e-30]).map { |a, b| [BigDecimal(a) / BigDecimal(b), BigDecimal(a).div(BigDecimal(b), 2)] }
p %w[-0.5 -12.9 12.9 1e-200 1e3].map { BigDecimal(it).to_i }

puts "pieces, a few at a time"
[0, 15, 16, 17, 32, 40].product([",", " ", nil, "é"], [0, -1]) do |count, separator, limit|
  between = separator || "\t"
  texts = ["a#{between}" * count, "#{between * count}b#{between * 20}", "#{"a#{between * 2}" * count}z"]
  print(texts.all? { |text| [].tap { |all| text.split(separator, limit) { all << it } } == text.split(separator, limit) } ? "." : "!")
end
puts
p "e\u0301\xffx".each_grapheme_cluster.to_a, "abc".unpack1("C*"), "".unpack1("C*"), "éa".unpack1("U*"), +"a8".dup.succ!.succ!
p "aab  cc".squeeze, "aab  cc".squeeze("a "), "aab  cc".count("a-b")

puts "the heap"
marker = Class.new
GC.disable
3.times { marker.new }
count = GC.count
p ObjectSpace.each_object(marker).count, GC.count - count
GC.enable
map = ObjectSpace::WeakMap.new
keys = Array.new(3) { Object.new }.each { map[it] = 1 }
map[keys[0]] = 2
map.delete(keys[1])
p map.size
