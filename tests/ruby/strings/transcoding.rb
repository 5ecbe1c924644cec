%w[UTF-16LE UTF-32BE UTF-16 EUC-JP Shift_JIS ISO-2022-JP].each do |name|
  encoded = "aあ\\".encode(name)
  p encoded.b, encoded.encode("UTF-8")
end
p "é€".encode("Windows-1252").bytes, "\xE9".encode("UTF-8", "ISO-8859-1")
p "<é\n".encode("US-ASCII", xml: :attr, crlf_newline: true), "a\r\nb\r".encode(universal_newline: true)
p "é\xFF".encode("US-ASCII", invalid: :replace, undef: :replace), "é".encode("US-ASCII", fallback: { "é" => "e" })
p Encoding.find("sjis"), Encoding::BINARY, Encoding::EucJP_ms.names, Encoding.compatible?("a".b, "é")

converter = Encoding::Converter.new("UTF-8", "UTF-16BE")
p converter.convert("a\xE3\x81").bytes, converter.convert("\x82").bytes, converter.finish

[
  ["é", "US-ASCII"], ["\xE3a", "UTF-16LE"], ["\xE3", "EUC-JP"], ["\xFF".b, "UTF-16LE"], %w[a nothing]
].each do |text, name|
  text.encode(name)
rescue EncodingError => error
  p error
end
