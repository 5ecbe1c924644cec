def describe(string) = p([string, string.encoding, string.valid_encoding?, string.ascii_only?, string.size])

text = +"a"
describe text
describe text << "\xE3"
describe text << "\x81"
describe text << "\x82"
describe text.byteslice(0, 2)
describe text.chop
describe "#{text.byteslice(0, 2)}#{text.byteslice(2, 2)}"
describe text.byteslice(0, 2) + text.byteslice(2, 2)
describe "a".b << "é"
describe "a".encode("US-ASCII") << 200
describe "#{1}#{:é}#{-20}"
describe "#{"\xFF".b} and ASCII"
describe "é".encode("UTF-16LE") * 2
describe "\x82\xA0\x83\x5C".dup.force_encoding("Shift_JIS").reverse
p "\x83\x5C".dup.force_encoding("Shift_JIS").index("\\")
p "a\xF0\x9F\x98b\xFF".scrub, "a\xE3\x81".scrub { |bytes| bytes.unpack1("H*") }
p "é" == "é".b, "e" == "e".b, { "e" => 1 }["e".b], "é" <=> "é".b

[
  -> { "é" + "\xFF".b }, -> { "é#{"\xFF".b}" }, -> { "\xFF".to_sym }, -> { "\xFF".upcase }, -> { +"" << 0xd800 }
].each do |bad|
  bad.call
rescue => error
  p error
end

p "valid".encode("UTF-16LE").scrub("?")
