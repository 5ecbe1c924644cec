p " a  b\0c ".split, "a,b,,".split(","), "a,b,,".split(",", -1), "a,b,c".split(",", 2), "aé".split("", -1)
p "a1b22c".split(/(\d)+/), "abc".split(/(?=b)|$/, -1), "one\r\ntwo\n\n\nthree".lines(chomp: true), "a\n\n\nb".lines("")
p "\0 a \0".strip, "xxaxy".strip("x-y"), "a\r\n".chomp, "a\n\r\n".chomp(""), "é\r\n".chop, "é".center(6, "ab")
p "hello".tr("a-y", "b-z"), "hello".tr("^l", "*"), "aabb".tr_s("ab", "x"), "a-b".delete("a\\-"), "aaéé".squeeze
p ("line\n" * 9).count("\n"), "hello".count("a-m", "^l")
p "straße ǆ".upcase, "İSTANBUL".downcase(:turkic), "ǆa".capitalize, "ǅé".swapcase
p "ß".casecmp?("SS"), "\u{A7CB}".downcase
p %w[az Zz a9 1.9 -9 a-9 zz99 * é].map(&:succ), "08".upto("11").to_a, ("y".."ab").to_a, "y".upto("z").to_a
p "a\"\#{\e\x7F\u200B\u{10FFFF}é\xFF", "é\#$\n".dump, "é\#$\n".dump.undump
p "é".encode("UTF-16BE"), "🇯🇵é".grapheme_clusters
p [:a, :a?, :a=, :"a b", :[]=, :"9", :@a, :@@a, :"@", :$1, :$-w, :"$a b", :é, :"", :"a?b", :"="]

p "hello".sub(/(?<first>l)l/, '[\k<first>\0]'), "hello".gsub("l", "L"), $~.begin(0), "abc".gsub(//, "-")
p "a b".gsub(/\w/) { $&.upcase }, "a b".gsub(/\w/, "a" => 1), "a1b2".scan(/(\w)(\d)/)
p "héllo" =~ /l/, "héllo".rindex(/l/)
p "key=é=v".partition("="), "key=é=v".rpartition(/=/), "héllo"[1..-2], "héllo"[5], "héllo"[5, 1], "héllo"[/l+/]

text = +"abc"
begin
  text.gsub(/b/) { text.clear }
rescue RuntimeError => error
  p error
end
