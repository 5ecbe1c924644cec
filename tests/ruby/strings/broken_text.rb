# Broken and dummy-encoded text, where CRuby checks less or looks only backwards.
def text(bytes, encoding) = bytes.dup.force_encoding(encoding)

def attempt
  p yield
rescue StandardError => error
  p error.class
end

p "é".hash == "é".b.hash, "e".hash == "e".b.hash, "".hash == text("", "UTF-32BE").hash
attempt { text("\x81", "US-ASCII").to_sym }
attempt { text("a\0\xd8", "UTF-16LE").to_sym }
attempt { "\x81".to_sym }
attempt { text("", "UTF-16LE").to_sym.encoding }
attempt { text("\e$B\"\n", "ISO-2022-JP") }
attempt { text("\x8e", "CESU-8").scrub }
attempt { text("\xd8??", "US-ASCII").then { [it.squeeze, it.tr("?", "a")] } }
attempt { "\xe3\x81\xdca".byteindex("a", 1) }
attempt { text("\0a\xa4", "UTF-16BE").bytesplice(3, 0, "") }
attempt { [text("\0a\xdc\0", "UTF-16BE").end_with?(text("\xdc\0", "UTF-16BE")), "a\x81".end_with?("\x81")] }
attempt { [text("\x95\x5c", "Shift_JIS").delete_prefix("\x95"), "\xff\xfe".delete_prefix("\xff")] }
attempt { text("\xa4", "BINARY").scrub(1) }
attempt { [Encoding.compatible?(:a, text("A", "Shift_JIS")), Encoding.compatible?("a", :é)] }
attempt { '"\u00e9".other'.undump rescue $!.message }
attempt { text("a\0 \0b\0", "UTF-16LE").split(" ") }
attempt { "aé".sub("é", text("\xa4\xa2", "EUC-JP")).then { [it.b, it.encoding] } }
attempt { "éé".sub("é", text("\xa4\xa2", "EUC-JP")) rescue $!.message }
attempt { "a".sub("a", "b".b).encoding }
attempt { "\xff\r\n".encode(universal_newline: true) }
attempt { [("é" * 9).scrub(1), "".lines(1)] }
attempt { ["\xffa\xbe".delete_prefix("\xffa"), text("a", "UTF-16BE").then { it.delete_prefix(it) }] }
