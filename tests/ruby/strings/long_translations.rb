# Lengths on both sides of a vector's, and translations that leave ASCII in mid-string.
ascii = (0..127).map(&:chr).join.force_encoding("UTF-8")
binary = (0..255).map(&:chr).join.b
[ascii, binary, ascii.reverse, "Hello, wörld! " * 3].each do |text|
  [0, 1, 15, 16, 17, 33, 100, 256].each do |length|
    part = text[-[length, text.size].min, length]
    results = [part.upcase, part.downcase, part.swapcase, part.capitalize, part.upcase(:ascii), part.delete("a-m\0"),
               part.delete("^a-z"), part.tr("a-y", "b-z"), part.tr("^a-z", "\0"), part.dup.tr!("#", "#")]
    results << part.tr("el", "xé") unless text.equal?(binary)
    p results.map { it && [it.size, it.valid_encoding?, it.bytes.each_with_index.sum { |byte, at| byte * (at + 1) }] }
  end
end
