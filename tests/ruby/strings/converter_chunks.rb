# A converter, given its input and its room a little at a time.
def drive(from, to, text, chunk:, room: nil, after_output: false, **options)
  converter = Encoding::Converter.new(from, to, **options)
  rest = text.b
  source = "".b
  30.times do
    source << rest.slice!(0, chunk)
    status = converter.primitive_convert(source, output = +"", nil, room, partial_input: !rest.empty?, after_output:)
    p [status, output.b, source, *converter.primitive_errinfo.drop(1).compact]
    yield converter if block_given? && converter.last_error
    break if status == :finished
  end
  puts
end

converter = Encoding::Converter.new("UTF-8", "UTF-16LE", universal_newline: true)
p ["one\r", "\ntwo\r", "three"].map { converter.convert(it).encode("UTF-8") }

drive("UTF-8", "EUC-JP", "aあ\u{1f600}\xe3\x81b", chunk: 4, room: 1)
drive("UTF-8", "EUC-JP", "aあb", chunk: 9, after_output: true)
drive("EUC-JP", "ISO-8859-1", "a\xa4\xa2b\xa4cd\xa4", chunk: 9) { p it.last_error, it.putback }
drive("UTF-16LE", "UTF-8", "a\0\0\xd8b\0\0\xdc\0", chunk: 3) { p it.putback(1) }
drive("UTF-32BE", "UTF-8", "\0\0\0a\0\x11\0\0\1", chunk: 3)
drive("UTF-16", "UTF-8", "ab\xff\xfea\0\x3d\xd8\0\xde", chunk: 1)
drive("UTF-8", "ISO-2022-JP", "aあ€い", chunk: 5, room: 4) { it.insert_output("ん") }
drive("ISO-2022-JP", "UTF-8", "a\e$B$\"\n$$\e(Xb\e(Bc", chunk: 2)
drive("UTF-8", "CP50220", "ｶﾞｶ", chunk: 3)
drive("UTF8-MAC", "UTF-8", "e\u0301e\u{1f600}e", chunk: 1)
drive("Shift_JIS", "UTF-16BE", "\"\x82\xa0\r\n\xff", chunk: 2, xml: :attr, newline: :universal, invalid: :replace)
drive("", "", "abc", chunk: 3, room: 2)

p Encoding::Converter.search_convpath("ISO-2022-JP", "UTF-32LE", crlf_newline: true)
p Encoding::Converter.new(["universal_newline", %w[ISO-8859-1 EUC-JP], "amp_escape"]).convert("&\xd7\r\n").b
p "\u{1f600}\e".encode("CP50221", fallback: ->(character) { "<#{character.bytesize}>" }).b
