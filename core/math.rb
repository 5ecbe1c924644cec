module Math
  class DomainError < StandardError; end

  PI = 3.141592653589793
  E = 2.718281828459045

  module_function

  def sqrt(x)
    return Complexes.sqrt(x) if !Primitive.float?(x) && !Primitive.integer?(x) && Primitive.kind_of?(x, Complex)
    return Primitive.math_sqrt(x) if Primitive.float?(x) && x > 0.0

    # Adding zero turns -0.0 into 0.0.
    Primitive.math_sqrt(Reals.at_least(0.0, x, "sqrt") + 0.0)
  end

  def cbrt(x)
    x = Numbers.to_float(x)
    root = Primitive.math_cbrt(x)
    # One step of Newton's method, as the C library's result can be off in the last place.
    Primitive.float_is_finite(root) && root != 0.0 ? (2.0 * root + x / root / root) / 3.0 : root
  end

  def hypot(x, y) = Primitive.math_hypot(Numbers.to_float(x), Numbers.to_float(y))

  def sin(x) = Primitive.math_sin(Numbers.to_float(x))
  def cos(x) = Primitive.math_cos(Numbers.to_float(x))
  def tan(x) = Primitive.math_tan(Numbers.to_float(x))
  def asin(x) = Primitive.math_asin(Reals.within_one(x, "asin"))
  def acos(x) = Primitive.math_acos(Reals.within_one(x, "acos"))
  def atan(x) = Primitive.math_atan(Numbers.to_float(x))
  def atan2(y, x) = Primitive.math_atan2(Numbers.to_float(y), Numbers.to_float(x))

  def sinh(x) = Primitive.math_sinh(Numbers.to_float(x))
  def cosh(x) = Primitive.math_cosh(Numbers.to_float(x))
  def tanh(x) = Primitive.math_tanh(Numbers.to_float(x))
  def asinh(x) = Primitive.math_asinh(Numbers.to_float(x))
  def acosh(x) = Primitive.math_acosh(Reals.at_least(1.0, x, "acosh"))
  def atanh(x) = Primitive.math_atanh(Reals.within_one(x, "atanh"))

  def exp(x) = Primitive.math_exp(Numbers.to_float(x))
  def expm1(x) = Primitive.math_expm1(Numbers.to_float(x))

  def log(x, base = undefined)
    return Reals.logarithm(x, "log", Reals::LOG_2) { |part| Primitive.math_log(part) } if Primitive.undefined?(base)

    Reals.logarithm_in_base(x, base)
  end

  def log2(x) = Reals.logarithm(x, "log2", 1.0) { |part| Primitive.math_log2(part) }
  def log10(x) = Reals.logarithm(x, "log10", Reals::LOG10_2) { |part| Primitive.math_log10(part) }

  def log1p(x)
    return Math.log(x) if Reals.excess_bits(x) > 0

    Primitive.math_log1p(Reals.at_least(-1.0, x, "log1p"))
  end

  def frexp(x)
    x = Numbers.to_float(x)
    [Primitive.float_fraction(x), Primitive.float_exponent(x)]
  end

  def ldexp(fraction, exponent) = Primitive.float_scale(Numbers.to_float(fraction), Convert.to_c_int(exponent))

  def erf(x) = Primitive.math_erf(Numbers.to_float(x))
  def erfc(x) = Primitive.math_erfc(Numbers.to_float(x))

  def gamma(x)
    x = Numbers.to_float(x)
    return Primitive.math_gamma(x) unless x == Primitive.float_floor(x)
    raise Numbers.out_of_domain("gamma") if x < 0.0

    x >= 1.0 && x <= Reals::LAST_EXACT_GAMMA ? Reals.factorial(x - 1.0) : Primitive.math_gamma(x)
  end

  def lgamma(x)
    x = Reals.at_least(-Float::MAX, x, "lgamma")
    [Primitive.math_log_gamma(x), Primitive.math_gamma_sign(x)]
  end
end

module Internal
  # The arguments of Math's functions.
  module Reals
    LOG_2 = 0.6931471805599453
    LOG10_2 = 0.3010299956639812
    LAST_EXACT_GAMMA = 23.0

    def self.at_least(lowest, x, function)
      x = Numbers.to_float(x)
      raise Numbers.out_of_domain(function) if x < lowest

      x
    end

    def self.within_one(x, function)
      x = Numbers.to_float(x)
      raise Numbers.out_of_domain(function) if x.abs > 1.0

      x
    end

    # How far to shift a bignum to bring it into the range of Floats.
    def self.excess_bits(x)
      bits = Primitive.bignum?(x) && x > 0 ? Primitive.integer_bit_length(x) : 0
      bits >= Float::MAX_EXP - 1 ? bits - Float::MANT_DIG : 0
    end

    def self.logarithm(x, function, of_two)
      excess = Primitive.bignum?(x) ? excess_bits(x) : 0
      result = yield at_least(0.0, excess > 0 ? x >> excess : x, function)
      excess > 0 ? result + excess * of_two : result
    end

    def self.logarithm_in_base(x, base)
      dividend = logarithm(x, "log", 1.0) { |part| Primitive.math_log2(part) }
      divisor = logarithm(base, "log", 1.0) { |part| Primitive.math_log2(part) }
      return divisor == -Float::INFINITY ? Float::NAN : dividend if dividend == -Float::INFINITY
      return -0.0 if divisor == -Float::INFINITY

      # The two parts are divided apart, as in CRuby. That shows in the last place, and makes base 1 give NaN.
      excess = excess_bits(x)
      excess / divisor + (excess > 0 ? Primitive.math_log2(Numbers.widen(x >> excess)) : dividend) / divisor
    end

    def self.factorial(count) = count < 2.0 ? 1.0 : count * factorial(count - 1.0)
  end
end
