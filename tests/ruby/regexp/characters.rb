# Properties, case and grapheme clusters are those of CRuby's version of Unicode, and of each other encoding.
SAMPLE = [*0..0x3200, *0xfb00..0xffff, *0x10900..0x11fff, *0x1f000..0x1faff].pack("U*")
%w[\p{Alpha} \p{Age=6.0} \p{Age=17.0} \p{In_Cyrillic} \p{Sidetic} \p{Hex} \p{Ps} \p{InCB=Consonant} \p{Emoji} \P{Assigned}
   [[:punct:]] [[:graph:]] [[:word:]] (?u)\w (?i)\p{Lu} (?i)[^\W] (?i)[k-s] \b.].each do |source|
  codes = SAMPLE.scan(Regexp.new(source)).join.codepoints
  p [source, codes.size, codes.sum]
end

p "क्षत्रिय".grapheme_clusters.size, "नमस्ते".scan(/\X/).first(3).join.codepoints
p "🇫🇷🇩🇪e\u0301\r\n각".encode("UTF-16LE").grapheme_clusters.map(&:size)

p "STRASSE".match?(/stra[ß]e/i), "b".match?(/[a-z&&[^B]]/i), "ßs".match?(/\Asss\z/i), "\u212a".match?(/k/i)
p "Éé".match?(/(é)\1/i), "\u00e9\u3042".match?(Regexp.new('\u00e9\p{Hiragana}'.encode("US-ASCII")))

{ "ISO-8859-1" => "éÉß×", "KOI8-R" => "жЖ÷", "EUC-JP" => "あアＡａ漢", "Shift_JIS" => "あアＡａソ" }.each do |name, text|
  text = text.encode(name)
  sources = ["[[:alpha:]]", "[[:upper:]]", "(?u)\\w", "(?i)#{text[0].encode("UTF-8")}", "(?i)ss", "\\b."]
  sources += ["\\p{Katakana}", "(?i)ａ"] if text.bytesize > text.size
  p sources.map { |source| text.scan(Regexp.new(source.encode(name))).join.encode("UTF-8") }
end

"ab".scan("b")
"é".grapheme_clusters
p $~
