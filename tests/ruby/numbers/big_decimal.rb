require "bigdecimal"
require "bigdecimal/math"
require "bigdecimal/util"

NUMBERS = %w[-0 2.5 -7.125 0.003 1e20 123456789012345678901234567890.123456789 Infinity].map { BigDecimal(it) }

%i[+ * / <=>].each do |operator|
  NUMBERS.each { |left| p [*NUMBERS, 3, 0.1, 1/3r].map { |right| left.send(operator, right) } }
end
p NUMBERS.map { [it.add(BigDecimal("1e-100000"), 5), it.round(2, :half_even), it.to_s("3F"), it.precision, it._dump] }
p BigDecimal("-7.125").divmod(2), BigDecimal(7)**-30, BigDecimal(2)**0.5, BigDecimal(2).sqrt(30), "45.67 degrees".to_d
p %i[exp log sin cos atan asin sinh log1p cbrt].map { BigMath.send(it, BigDecimal("0.003"), 25) }, BigMath.PI(40)
BigDecimal.save_rounding_mode do
  BigDecimal.mode(BigDecimal::ROUND_MODE, :down)
  p BigDecimal(2) / 3, Thread.new { BigDecimal(2) / 3 }.value
end
