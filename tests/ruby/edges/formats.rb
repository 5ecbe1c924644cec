# Cases on which `python -m tools.fuzz` has found a difference.
require_relative "../../../tools/fuzz/cases"
Cases.run(DATA.each_line)

__END__
"\x01 AA\x00A\x1C\x7F".b.unpack("\x00*",offset: 3)
[(-2),4,"1"].pack("\x00")
Marshal.dump(BigDecimal(1e16.to_s))
Marshal.load("\4\b"+"I\"\x06a\x06:\x0Dencoding\"\x00-JP")
Marshal.load("\4\b"+"U:\x0DRationall\x07i\x06ii\x07")
Marshal.load(Marshal.dump((DateTime.new(2001,2,3)+Rational((-1),432.abs+1)%9)))
1e23.to_json
JSON.generate(1e23,strict:true)
JSON.generate([(-3805784808397296.5),(-35665202390709.49),92.75])
JSON.parse("\"tex\\")
JSON.parse("\n{\n\"a\\",max_nesting:2)
JSON.pretty_generate(1e23)
FrozenError.new().exception(nil).message
FrozenError.new().inspect
RuntimeError.new(".aZ").inspect
SystemExit.new().detailed_message
SystemExit.new().message
File.extname("/.")
Pathname.new("é/").extname
ERB::Util.html_escape(Named.new(a: 2.5))
Zlib.crc32(".\n\n\n\x0D\n00\x0D\n  ",15826554433178623872)
Zlib.crc32("İ",549880688911263688482935413737)
Zlib::GzipReader.new(StringIO.new(Zlib.gzip("ab日"))).then{[it.gets(""),it.read()]}
"".to_sym.then{{it=>1}.inspect}
"#{Time.at((-10**11)+86400*7)}#{/$/}"
Named.new(a: nil).inspect
Set.new([0, 1]).to_s
binding.local_variable_defined?("!$+")
binding.local_variable_get("ZZ+")
JSON.generate([1e23, 3665566438512344.5, 1.9255602095506842e+17, 1.11245672567435e+17, 1.2345678901234567e-9, 5e-324])
Marshal.dump([{ "a" => 1 }, { +"a" => 2 }, Set[1].compare_by_identity])
JSON.generate([655 * 10.0**-13, 6.55e-11])
