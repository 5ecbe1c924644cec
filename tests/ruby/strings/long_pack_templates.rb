numbers = Array.new(40) { it * 0x01020304 }
packed = numbers.pack("NX" * 40)
p packed.sum, packed.encoding, numbers.pack("@3#{"NX" * 40}").bytesize
p packed.unpack("@2#{"nX" * 40}"), packed.unpack("@2#{"Cx" * 40}", offset: 1), packed.unpack("cX" * 40, offset: 5)
p packed.unpack("@118#{"C" * 70}").compact, packed.unpack1("@4#{"N" * 70}"), packed.unpack("#{"C " * 40}a2").last
p ([1.5] * 70).pack("Eg" * 35).unpack("Eg" * 35).uniq
["@121#{"C" * 70}", "#{"C" * 70}y", "#{"C" * 70}_", "X" * 70].each do |template|
  packed.unpack(template)
rescue ArgumentError => error
  p error.message[0, 30]
end
template = "C" * 70
packed.unpack(template)
template.replace("a" * 70)
p [1].pack("C" * 70) rescue p $!
