# Every byte of every single-byte encoding, to Unicode and back.
names = Encoding.list.map(&:name).grep(/\A(ISO-8859|Windows-(874|125[0-7])|IBM[478]|CP85|KOI8|TIS|macRoman\z)/).sort
names.each do |name|
  text = (128..255).to_a.pack("C*").force_encoding(name).encode("UTF-8", undef: :replace, invalid: :replace, replace: "?")
  puts "#{name} #{text.codepoints.each_with_index.sum { |code, index| code * (index + 1) }} #{text.encode(name).sum}"
end
