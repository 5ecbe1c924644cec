require "date"

"kept" =~ /ke/
["2001-02-03T04:05:06.789+09:00", "Sat, 3 Feb 55 04:05 EST", "February 3rd, 2001 4:05pm", "'01 Feb 3", "2001-W05-6",
 "20010203040506[+9:JST]", "H13.02.03", "3 Feb 44 BC", "04:05 Tokyo Standard Time", "2/3"].each do |text|
  p Date._parse(text).sort, %i[_iso8601 _rfc2822 _jisx0301].map { Date.send(it, text).sort }
end
{ "2001 04 6" => "%Y %U %w", "010203" => "%y%m%d", "feb  3 12:30 p.m." => "%b %e %I:%M %p", "1.5 Z!" => "%S.%N %z",
  "1000000000123" => "%Q", "2001-13" => "%Y-%m" }.each { |text, format| p Date._strptime(text, format)&.sort }
p Date.new(1582, 10, 4) + 1, Date.new(2020, 1, 31) >> 1, Date.jd(2_451_944.5), DateTime.new(2001, 2, 3, 24)
p DateTime.new(2001, 2, 3, 4, 5, 6.5r, "+09:00").httpdate, Marshal.load(Marshal.dump(Date.new(10**10, 12, 31)))
p $~
p Date.strptime("2001-02-03 and more", "%F")
