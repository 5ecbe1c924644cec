require "date"
require "time"

date = Date.new(2024, 1, 31)
p date, date >> 1, date - 60, date.cweek, date.yday, date.strftime("%A %-d %b %Y, %U %G-%V %s"), date.jisx0301
p Date.new(1582, 10, 4) + 1, Date.valid_date?(1582, 10, 10), Date.commercial(2020, -1, -1), Date.ordinal(2023, -1)
moment = DateTime.new(2001, 2, 3, 4, 5, 6.5, "+09:00")
p moment, moment.new_offset(0).iso8601(3), moment - date, moment.to_time.utc, Marshal.load(Marshal.dump(moment))
[
  "2001-02-03T04:05:06.78+09:00", "Sat, 3 Feb 2001 04:05:06 GMT", "Feb 3rd, 2001 4pm EST", "3 February 99", "20010203",
  "2001/2/3 12:30", "2001-W05-6", "2001-034", "H13.02.03", "03.02.2001", "Sat Feb  3 04:05:06 2001", "March", "May 2020"
].each { |text| p Date._parse(text).sort }
p Date.strptime("03 feb 01", "%d %b %y"), Date._strptime("1 2 PM x", "%d %I %p").sort, Date.iso8601("2001-W05-6")
p DateTime.rfc2822("Sat, 3 Feb 2001 04:05:06 +0700"), Time.parse("2010-10-31 12:00:01 -0400").utc, $~
p((Date.parse("nothing") rescue $!), (Date.new(2023, 2, 29) rescue $!))
