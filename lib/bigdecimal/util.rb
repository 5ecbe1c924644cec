# autoload: Internal::Library_bigdecimal__util

class Integer
  def to_d = BigDecimal(self)
end

class Float
  def to_d(precision = 0) = BigDecimal(self, precision)
end

class String
  def to_d = BigDecimal.interpret_loosely(self)
end

class Rational
  def to_d(precision = 0) = BigDecimal(self, precision)
end

class Complex
  def to_d(precision = 0) = BigDecimal(self, precision)
end

class NilClass
  def to_d = BigDecimal(0)
end

class BigDecimal
  def to_d = self

  # As in the gem, a number between -1 and 0 loses its sign.
  def to_digits = __coefficient == 0 ? to_s : DecimalText.write(__exponent > 0 ? self : abs, "F")
end
