{
  "CcnNvV" => [1, -2, 3, 4, 5, 6], "s>l<Qq" => [-1, -2, (2**64) - 1, -(2**63)], "dgE" => [1.5, 2.5, -0.0],
  "a3A3Z*" => %w[a b c], "B*h3" => %w[101 a1f], "U*" => [97, 233, 0x1f600, 0xd800, 0x7fff_ffff], "w2" => [300, 2**70],
  "m" => ["é" * 30], "m0" => ["ab"], "u" => ["hello"], "M" => ["é =\n"], "Cx2C@6C # comment" => [1, 2, 3]
}.each do |template, items|
  packed = items.pack(template)
  p packed, packed.encoding, packed.unpack(template)
end
p "\1\2\3".unpack("n2"), "abc".unpack1("a", offset: 2), [1].pack("C", buffer: +"x")

[
  -> { [].pack("C") }, -> { [1].pack("y") }, -> { ["1"].pack("N") }, -> { "YQ".unpack("m0") }, -> { "\xE3".unpack("U") }
].each do |bad|
  bad.call
rescue => error
  p error
end
