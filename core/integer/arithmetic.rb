# The fast paths take the word-sized cases of most operators, so these methods mostly see bignums and mixed operands.
class Integer
  def +(other)
    return Primitive.integer_add(self, other) if Primitive.integer?(other)
    return Primitive.float_add(Numbers.widen(self), other) if Primitive.float?(other)

    Primitive.kind_of?(other, Complex) ? other + self : Coercion.operate(self, :+, other)
  end

  def -(other)
    return Primitive.integer_subtract(self, other) if Primitive.integer?(other)
    return Primitive.float_subtract(Numbers.widen(self), other) if Primitive.float?(other)

    Coercion.operate(self, :-, other)
  end

  def *(other)
    return Integers.multiply(self, other) if Primitive.integer?(other)
    return Primitive.float_multiply(Numbers.widen(self), other) if Primitive.float?(other)

    Primitive.fixnum?(self) && Primitive.kind_of?(other, Complex) ? other * self : Coercion.operate(self, :*, other)
  end

  def /(other)
    return Integers.divide(self, other) if Primitive.integer?(other)
    return Primitive.float_divide(Numbers.widen(self), other) if Primitive.float?(other)

    Coercion.operate(self, :/, other)
  end

  def div(other)
    return Integers.divide(self, other) if Primitive.integer?(other)
    return Coercion.operate(self, :div, other) unless Primitive.float?(other)
    raise Numbers.divided_by_zero if other == 0.0

    quotient = Numbers.widen(self) / other
    Primitive.fixnum?(self) ? Floats.floor(quotient) : Numbers.truncate(quotient)
  end

  def %(other)
    return Integers.modulo(self, other) if Primitive.integer?(other)
    return Floats.modulo(Numbers.widen(self), other) if Primitive.float?(other)

    Coercion.operate(self, :%, other)
  end
  alias modulo %

  def divmod(other)
    if Primitive.integer?(other)
      raise Numbers.divided_by_zero if Primitive.same?(other, 0)
      return [self / other, self % other] if Primitive.fixnum?(self) && Primitive.fixnum?(other)

      Primitive.integer_divmod(self, other)
    elsif Primitive.float?(other)
      Floats.divmod(Numbers.widen(self), other)
    else
      Coercion.operate(self, :divmod, other)
    end
  end

  def remainder(other)
    if Primitive.integer?(other)
      rest = self % other
      rest != 0 && (self < 0) != (other < 0) ? rest - other : rest
    elsif Primitive.fixnum?(self)
      Numbers.remainder(self, other)
    else
      Coercion.operate(self, :remainder, other)
    end
  end

  def fdiv(other)
    return Primitive.float_divide(Numbers.widen(self), other) if Primitive.float?(other)
    return Convert.to_double(Coercion.operate(self, :fdiv, other)) unless Primitive.integer?(other)
    return Numbers.widen(self) / 0.0 if Primitive.same?(other, 0)

    Integers.ratio(self, other)
  end

  def ceildiv(other) = -div(0 - other)

  def **(other)
    return Integers.power(self, other) if Primitive.integer?(other)
    return Coercion.operate(self, :**, other) unless Primitive.float?(other)
    return other < 0.0 ? Float::INFINITY : 0.0 if Primitive.same?(self, 0) && other != 0.0

    Floats.power(Numbers.widen(self), other)
  end

  def pow(exponent, modulus = undefined)
    Primitive.undefined?(modulus) ? self**exponent : Integers.power_modulo(self, exponent, modulus)
  end

  def -@ = Primitive.integer_subtract(0, self)

  def abs = self < 0 ? -self : self
  alias magnitude abs

  def succ = Primitive.fixnum?(self) ? self + 1 : Primitive.integer_add(self, 1)
  alias next succ

  def pred = Primitive.fixnum?(self) ? self - 1 : Primitive.integer_subtract(self, 1)

  def gcd(other) = Primitive.integer_gcd(self, Integers.check(other))

  def lcm(other)
    divisor = Primitive.integer_gcd(self, Integers.check(other))
    divisor == 0 ? 0 : (self / divisor * other).abs
  end

  def gcdlcm(other) = [gcd(other), lcm(other)]

  def self.sqrt(number)
    number = Convert.to_int(number)
    raise Numbers.out_of_domain('"isqrt"') if number < 0

    Primitive.integer_sqrt(number)
  end
end

module Internal
  module Integers
    LARGEST_POWER_BITS = 1 << 34

    def self.check(value) = Primitive.integer?(value) ? value : raise(TypeError, "not an integer")

    # The quotient as a Float. An operand of over 53 bits is rounded where CRuby rounds it, to give the same last digit.
    def self.ratio(dividend, divisor)
      is_exact = dividend.bit_length <= 53 && divisor.bit_length <= 53
      is_exact ? Primitive.float_divide(dividend.to_f, divisor.to_f) : wide_ratio(dividend, divisor)
    end

    def self.wide_ratio(dividend, divisor)
      common = Primitive.integer_gcd(dividend, divisor)
      dividend /= common
      divisor /= common
      return 0.0 * (divisor <=> 0) if dividend == 0

      rounded = Primitive.integer_to_float(dividend)
      is_narrow = Primitive.fixnum?(dividend) ? divisor.abs.bit_length <= 53 : Primitive.fixnum?(divisor)
      is_narrow && rounded.finite? ? rounded / divisor.to_f : ratio_of_leading_bits(dividend, divisor)
    end

    # Divides the top 128 to 160 bits of the dividend by the top 64 of the divisor, and scales the result back.
    def self.ratio_of_leading_bits(dividend, divisor)
      width = dividend.abs.bit_length
      dividend_shift = width - Bounds.clamp(width, 128, 160)
      divisor_shift = divisor.abs.bit_length - 64
      quotient = (dividend >> dividend_shift).abs / (divisor >> divisor_shift).abs
      exponent = Bounds.clamp(dividend_shift - divisor_shift, -4096, 4096)
      Primitive.float_scale(quotient.to_f, exponent) * (dividend <=> 0) * (divisor <=> 0)
    end

    def self.multiply(left, right)
      raise Errors.no_memory unless Primitive.integer_product_fits(left, right)

      Primitive.integer_multiply(left, right)
    end

    def self.divide(dividend, divisor)
      raise Numbers.divided_by_zero if Primitive.same?(divisor, 0)
      return Primitive.word_divide(dividend, divisor) if Primitive.fixnum?(dividend) && Primitive.fixnum?(divisor)

      Primitive.integer_divide(dividend, divisor)
    end

    def self.modulo(dividend, divisor)
      raise Numbers.divided_by_zero if Primitive.same?(divisor, 0)
      return Primitive.word_modulo(dividend, divisor) if Primitive.fixnum?(dividend) && Primitive.fixnum?(divisor)

      Primitive.integer_modulo(dividend, divisor)
    end

    def self.power(base, exponent)
      return base == -1 && exponent.odd? ? -1 : 1 if base == 1 || base == -1 || exponent == 0
      return exponent < 0 ? raise(Numbers.divided_by_zero) : 0 if base == 0
      return Rationals.reduced(1, power(base, -exponent)) if exponent < 0

      bits = Primitive.integer_bit_length(base) * exponent
      raise ArgumentError, "exponent is too large" if bits > LARGEST_POWER_BITS
      raise Errors.no_memory unless Primitive.integer_bits_fit(bits)

      Primitive.integer_power(base, exponent)
    end

    def self.power_modulo(base, exponent, modulus)
      unless Primitive.integer?(exponent)
        raise TypeError, "Integer#pow() 2nd argument not allowed unless a 1st argument is integer"
      end
      raise RangeError, "Integer#pow() 1st argument cannot be negative when 2nd argument specified" if exponent < 0
      unless Primitive.integer?(modulus)
        raise TypeError, "Integer#pow() 2nd argument not allowed unless all arguments are integers"
      end
      return 0 if base == 0 && exponent != 0
      raise Numbers.divided_by_zero if modulus == 0

      Primitive.integer_power_modulo(base, exponent, modulus.abs) % modulus
    end
  end
end
