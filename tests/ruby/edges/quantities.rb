# Cases on which `python -m tools.fuzz` has found a difference.
require_relative "../../../tools/fuzz/cases"
Cases.run(DATA.each_line)

__END__
(-1).[]((nil...nil))
(-1024).digits((-500000000000000000000))
(-6).digits((-16))
Rational(1).**(Complex((-3),4))
"\x00 .2".to_d
BigDecimal("\x00r5",exception: false)
Rational(".","r 2")
Rational(".",exception: true)
BigDecimal("1.5e-2")._dump
BigDecimal("2.5e-4").inspect
BigDecimal(2.5.to_s).split
BigDecimal(9.251083276861524e-13.to_s).**((-3))
Time.at((10**12/7r),in: nil).to_datetime
Time.at((2**33),in: nil).xmlschema()
Time.local(2023,13,like(:to_int,[]))
Time.local(99,13,32,2,"08")
Time.new((-1),12,0,25,like(:to_str,nil),(7/3r))
Time.new((-4713),0,(-1),24)
Time.new(1,2,1,12,61,(-1),(1/2r))
Time.utc(1582,0,true)
Time.utc(1900,13,(-1))
(DateTime.new(2001,2,3)+Rational((-3),4751637636954112662.abs+1)%9).-(3)
(DateTime.new(2001,2,3)+Rational((-4),5000000000000000000000.abs+1)%9).to_time
(DateTime.new(2001,2,3)+Rational((-4094434213),5000.abs+1)%9).deconstruct_keys(nil)
(DateTime.new(2001,2,3)+Rational((-432492334056793),2147483649.abs+1)%9).succ
(DateTime.new(2001,2,3)+Rational((-5),(-50000000000).abs+1)%9).-(Date.new(2024,1,31))
(DateTime.new(2001,2,3)+Rational((-50000000000),6.abs+1)%9).+(5)
(DateTime.new(2001,2,3)+Rational((-8),2296577356233459321.abs+1)%9).ld
(DateTime.new(2001,2,3)+Rational((-8),4165955658128824383.abs+1)%9).wday
(DateTime.new(2001,2,3)+Rational(1614674405,(-986208484835075352).abs+1)%9).prev_month(6)
(DateTime.new(2001,2,3)+Rational(2,(-50000000000).abs+1)%9).marshal_dump
(DateTime.new(2001,2,3)+Rational(4294967296,3706017328652224785.abs+1)%9).to_datetime
(DateTime.new(2001,2,3)+Rational(4294967297,(-5000000000000000000000).abs+1)%9).ajd
(DateTime.new(2001,2,3)+Rational(50,(-5000000000000000000000).abs+1)%9).next_day(0)
(DateTime.new(2001,2,3)+Rational(50,3898543188671384.abs+1)%9).day_fraction
(DateTime.new(2001,2,3)+Rational(8,(-140).abs+1)%9).>>(4)
(DateTime.new(2001,2,3)+Rational(8,(-317).abs+1)%9).next_year(1)
Date.new(2024,1,31).+(Rational((-5000000000000000000000),(-302).abs+1))
Date.new(2024,1,31).step((DateTime.new(2001,2,3)+Rational(2147483649,833737703.abs+1)%9),2)
DateTime.new((-1),3,1,25,0,(7/3r),nil)
DateTime.new((-4713),10,1,0,"08","08")
DateTime.new(2024,12,31,23,59,4,"+09:00").-(Rational(1,(-6).abs+1))
Date.new(2024,1,31).strftime("%y0%a%-")
Date._iso8601("200105-6")
Date._jisx0301("--02-03")
Date._parse("2024-02-29 24:00:00 UTC")
Time.new("--,.-03")
Time.parse("--02-032-03",Time.utc(2000))
Time.parse("1582-16 ",Time.utc(2000))
[Complex(0, 4)**3.0, Complex.polar(1, Math::PI * 1.5), Complex(Complex(2, 0.0), 3), Rational(1)**Complex(5, 6)]
[BigDecimal("4.5e-2")**-7, BigDecimal((2.0**63).to_s)**-2]
[Date._parse("152."), Date._parse("12h 30m 15"), Date._parse("20010203T04053Z"), Date._parse("BC 44 Mar 1")]
[Date._strptime("2001 ", "%Y %t"), Date._strptime("-12", "%C"), Date._strptime("20 1", "%C %Y")]
18446744073709551617[7...2**62 - 1]
