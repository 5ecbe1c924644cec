require "bigdecimal"
require "bigdecimal/math"

puts "error and gamma functions"
%w[-1.5 0.001 0.3 2 9 40].each do |text|
  x = BigDecimal(text)
  p [BigMath.erf(x, 25), BigMath.erfc(x, 25), BigMath.gamma(x, 25), BigMath.lgamma(x, 25)]
end

puts "zeros and limits"
p BigMath.sinh(BigDecimal("-0"), 5), BigDecimal("0.045").round(-1, :up), BigDecimal("4.5").round(-1, :up)
p BigDecimal(3)**(2**100), BigDecimal("1e-1#{"0" * 30}"), BigDecimal("1", -1, exception: false)

puts "exact results under any rounding mode"
%i[down up].each do |mode|
  BigDecimal.mode(BigDecimal::ROUND_MODE, mode)
  p (1..12).map { BigMath.log10(BigDecimal(10**it), 20) } == [*1..12], BigMath.log2(BigDecimal(2**123), 20)
end

puts "the gem's division, which can miss a remainder"
BigDecimal.mode(BigDecimal::ROUND_MODE, :up)
p (7..10).map { BigDecimal("3694950813.1588873").div(BigDecimal("0.7355280467979025627896324"), it) }
BigDecimal.mode(BigDecimal::ROUND_MODE, :floor)
p BigDecimal("-1.11").power(3, 3)
