# autoload: Internal::Library_bigdecimal

module Internal
  # The gem keeps its digits in words of nine, counted from the decimal point. That shows in a few of its results.
  module DecimalWords
    DIGITS = 9
    BASE = 10**DIGITS

    def self.count(digits) = (digits + DIGITS - 1) / DIGITS

    # The digits before the point, with the zeros that fill the first word.
    def self.whole_digits(number) = count(number.__exponent) * DIGITS
    def self.stored_digits(number) = Bounds.max(whole_digits(number) - number.__scale / DIGITS * DIGITS, DIGITS)

    # For the rounding modes to which a remainder matters. The gem notes one in a single word of the quotient, and only
    # if that word looks like zero or a tie, so it can round an inexact quotient as if it were exact.
    def self.divide(left, right, digits)
      scale = whole_digits(left) - whole_digits(right) - (count(digits) + 1) * DIGITS
      shift = left.__scale - right.__scale - scale
      dividend, divisor = left.__coefficient.abs, right.__coefficient.abs
      quotient, rest = shift >= 0 ? (dividend * Decimals.ten_to(shift)).divmod(divisor) : dividend.divmod(divisor * Decimals.ten_to(-shift))
      quotient, scale = with_remainder(quotient, scale, count(digits)) unless rest == 0
      Decimals.make(left.sign == right.sign ? quotient : -quotient, scale, digits)
    end

    # `index` counts words from the first.
    def self.with_remainder(quotient, scale, index)
      later_words = count(Primitive.integer_decimal_length(quotient)) - 1 - index
      return [quotient * BASE**-later_words + 1, scale + later_words * DIGITS] if later_words < 0

      unit = BASE**later_words
      [quotient / unit % (BASE / 2) == 0 ? quotient + unit : quotient, scale]
    end
  end
end
