class Integer
  GMP_VERSION = Primitive.freeze(Primitive.gmp_description)

  class << self
    undef_method :new

    def try_convert(value) = Convert.try_convert(value, Integer, :to_int)
  end

  def to_s(base = 10)
    base = Convert.to_c_int(base) unless Primitive.fixnum?(base)
    raise ArgumentError, "invalid radix #{base}" if base < 2 || base > 36
    raise Errors.no_memory unless Primitive.fixnum?(self) || Primitive.integer_product_fits(self, self)

    Primitive.integer_to_string(self, base)
  end
  alias inspect to_s

  def to_i = self
  def to_int = self
  def ord = self
  def to_f = Numbers.widen(self)
  def to_r = Rationals.make(self, 1)
  def rationalize(_tolerance = nil) = Rationals.make(self, 1)
  def numerator = self
  def denominator = 1

  def coerce(other) = Primitive.integer?(other) ? [other, self] : [Numbers.float(other), Numbers.widen(self)]

  def floor(digits = undefined) = Integers.round(self, digits, :floor)
  def ceil(digits = undefined) = Integers.round(self, digits, :ceil)
  def truncate(digits = undefined) = Integers.round(self, digits, :truncate)

  def round(digits = undefined, half: nil)
    Primitive.undefined?(digits) ? self : Integers.round(self, digits, Rounding.mode(half))
  end

  def digits(base = 10)
    raise Math::DomainError, "out of domain" if self < 0

    base = Convert.to_int(base) unless Primitive.integer?(base)
    raise ArgumentError, base < 0 ? "negative radix" : "invalid radix #{base}" if base < 2

    Integers.append_digits([], self, base)
  end
end

module Internal
  module Integers
    def self.round(integer, digits, mode)
      Primitive.undefined?(digits) ? integer : Rounding.integer(integer, Convert.to_c_int(digits), mode)
    end

    # A bignum is split in half first, which keeps the work from being quadratic.
    def self.append_digits(digits, number, base)
      half = Primitive.fixnum?(number) ? 0 : number.bit_length / base.bit_length / 2
      if half > 0
        high, low = Primitive.integer_divmod(number, base**half)
        high_start = digits.size + half
        append_digits(digits, low, base)
        digits << 0 while digits.size < high_start
        return append_digits(digits, high, base)
      end

      while number >= base
        digits << number % base
        number /= base
      end
      digits << number
    end
  end
end
