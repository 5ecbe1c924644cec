class Float
  RADIX = 2
  MANT_DIG = 53
  DIG = 15
  MIN_EXP = -1021
  MAX_EXP = 1024
  MIN_10_EXP = -307
  MAX_10_EXP = 308
  MIN = 2.2250738585072014e-308
  MAX = 1.7976931348623157e+308
  EPSILON = 2.220446049250313e-16
  INFINITY = 1.0 / 0.0
  NAN = (0.0 / 0.0).abs

  class << self
    undef_method :new
  end

  def to_s = Primitive.float_to_string(self)
  alias inspect to_s

  def to_f = self

  def to_i = Numbers.truncate(self)
  alias to_int to_i

  def to_r = Rationals.from_float(self)

  def rationalize(tolerance = undefined)
    Primitive.undefined?(tolerance) ? Rationals.simplest_for_float(self) : Rationals.simplest_near(self, tolerance)
  end

  def numerator = Primitive.float_is_finite(self) ? Rationals.from_float(self).numerator : self
  def denominator = Primitive.float_is_finite(self) ? Rationals.from_float(self).denominator : 1

  def coerce(other) = [Numbers.float(other), self]
end
