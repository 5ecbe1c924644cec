# Every converter has CRuby's table, and every encoding its characters and cases.
def digest(text) = text.b.unpack("C*").each_slice(512).inject(0) { |sum, bytes| ((sum * 31) + bytes.sum) % 1_000_003 }
def leniently(text, to, from) = text.encode(to, from, invalid: :replace, undef: :replace)

p "\x81\x5C".encode("UTF-8", "Shift_JIS").codepoints, "\xA1\xBD".encode("UTF-8", "EUC-JP").codepoints
p "\u2014".encode("Shift_JIS").bytes, "\u2014".encode("EUC-JP").bytes
p "Cafe\u0301 \u1100\u1161\u11a8".encode("UTF-8", "UTF8-MAC").codepoints, "é각".encode("UTF8-MAC").codepoints
p "\u{10000}\u{10ffff}".encode("GB18030").then { [it.bytes, it.encode("UTF-8").codepoints] }
p "\u{fb2c}".encode("Windows-1255").bytes, "\u{1f1ef}\u2600".encode("SJIS-DoCoMo", undef: :replace).bytes
p "ｶﾞｶﾊﾟｱ".encode("CP50220").b, "ｶﾞ漢".encode("CP50221").b

text = [*0..0x4ff, *(0x500..0xd7ff).step(89), *(0xe000..0x2ffff).step(997)].pack("U*")
bytes = (0x80..0xff).flat_map { |first| [first, 0x41, 10, first, 0xa4, 0xb1, 10, first, 0x30, 0x81, 0x30, 10] }.pack("C*")
Encoding.list.each do |encoding|
  sample = bytes.dup.force_encoding(encoding)
  valid = sample.chars.select(&:valid_encoding?).join
  cases = encoding.dummy? || encoding.name.start_with?("UTF-32") ? nil : digest(valid.upcase + valid.downcase + valid.swapcase(:turkic))
  there = leniently(text, encoding, "UTF-8")
  puts [encoding, sample.size, cases, digest(there), digest(leniently(there, "UTF-8", encoding))].join(" ")
rescue Encoding::ConverterNotFoundError => error
  puts "#{sample.size} #{cases} #{error.message}"
end
