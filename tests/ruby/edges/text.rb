# Cases on which `python -m tools.fuzz` has found a difference.
require_relative "../../../tools/fuzz/cases"
Cases.run(DATA.each_line)

__END__
watch("  0\xED\xA0\x80").chop
watch("  é1  ").each_line(nil,chomp: nil)
watch("").delete!()
watch("").delete()
watch("").sub("\xE3\x81é","")
watch("0a").gsub("\xED\xA0\x80日",{"a"=>(-1),"b"=>"\x80"})
watch("1ǅZ\xE2\x80\x8DA").rpartition(like(:to_int,3))
watch("\n1A\x00 a").=~(".")
watch("\xE2\x80\x8D_").partition(Complex(1,0))
watch("a-z\x00".freeze).tr_s!("a-zz^",Complex(1,0))
watch("abЯ").tr("","z-aa-zb-é\n")
"#{encoded("", "ISO-8859-1")}#{"-"}"
"#{encoded("z", "EUC-JP")}#{encoded("\x00\x00\x00Z\x00\x00\x00a\x00\x00\x00b", "UTF-32BE")}"
steps(watch(StringIO.new("".dup)).tap{it.pos=2},->(x){x.ungetc(encoded("", "UTF-32BE"))})
steps(watch(StringIO.new("9a\\".dup,"r+")).tap{it.pos=1},->(x){x.seek((-1),3)})
steps(watch(StringIO.new("a\n\xE3\x81b".dup)).tap{it.pos=2},->(x){x.ungetc((-4))})
steps(watch(StringIO.new("ǅb".dup,"r+")).tap{it.pos=4},->(x){x.ungetbyte("")})
steps(watch(StringIO.new("日b\\".dup)).tap{it.pos=2},->(x){x.each_codepoint(&spy{|x|x})})
/.\K./.match("a\x09")&.then{[it.offset(0),it.values_at(3,(4..(-3))),it[7,1],it.inspect]}
Regexp.new("(?\#c)[[:^upper:]]?",1).match("bab")
Regexp.new(".\xD8A\x09  \xC2\xA00").match("éba-z😀AЯé")
Regexp.new("[[:^upper:]]|",1).then{|r|["\n","c","ss"].map{it.scan(r)}}
Regexp.union("́","\x80İ ")
["08".upto("9").to_a, "08".upto("011").to_a, "007".upto("9").to_a, ("08"..).first(3)]
b = "a".b; ["#{b}", "#{b}x", "x#{b}", "#{1}#{b}", "#{1}#{2}", "#{1}", "#{b}é", "#{nil}#{b}x", "#{:a}#{:b}"]
["é日日".tr_s("^a-z", "-"), "é日日本".tr_s("^a-z日", "-"), "ab".tr("a", "bz-a")]
["\xE3\x81".chop, "a\x80".chop, "é\x80".chop]
+"a".prepend(6, "b")
["ab".match(/[[:^upper:]]/i), "AB".match(/[[:^lower:]]/i)]
steps(StringScanner.new("éa"), ->(x) { x.pos = 1 }, ->(x) { x.scan(/a/) }, ->(x) { x.charpos })
Encoding::Converter.new("UTF-8", "ISO-8859-1").putback(-7)
[/a/.source << "b", Date.new(2024, 1, 31).upto("a") { break 1 }]
/a/.source << "b"
with_file("\xE9\xE9\xE9a\nb", "r:iso-8859-1:utf-8") { steps(it, ->(x) { x.gets(3) }, ->(x) { x.readlines(9) }) }
with_file("\r\na\r\n\r\n\r\nb\r\nc", "rt") { steps(it, ->(x) { x.gets("") }, ->(x) { x.gets("b\nc", 3) }, :lineno.to_proc) }
["é: 5" =~ /: \K\d/, /b\Kc/ =~ "abc", $~.begin(0), "abc".index(/b\Kc/)]
(80..99).map { |n| with_file("a\r\n" * 60, "rt") { steps(it, ->(x) { x.readlines(nil, n).map(&:size) }) }[0] }.uniq.size
(80..99).map { |n| with_file("\xE9abc" * 40, "r:iso-8859-1:utf-8") { steps(it, ->(x) { x.readlines("abc", n).size }) }[0] }.uniq
with_file("\xE9" * 300 + "\nb", "r:iso-8859-1:utf-8") { steps(it, ->(x) { x.readlines(201).map(&:bytesize) }) }[0]
