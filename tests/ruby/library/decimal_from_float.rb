require "bigdecimal"
require "bigdecimal/util"

[0.1 + 0.2, 343.90499919619975, -2.7158131279084285e-15, 4.5576881235846213e+21, 1.5, 5e-324, Float::MAX].each do |float|
  p [float.to_d, BigDecimal(float, 0), BigDecimal(float, 16), BigDecimal("1") * float, BigDecimal(float.to_s) == float]
end
