# autoload: Rational, Internal::Rationals
module Internal
  # Ways to make a Rational.
  module Rationals
    # The parts are in lowest terms, with a positive denominator.
    def self.make(numerator, denominator) = Primitive.allocate(Rational).__describe(numerator, denominator)

    def self.reduced(numerator, denominator)
      raise Numbers.divided_by_zero if denominator == 0

      common = Primitive.integer_gcd(numerator, denominator)
      common = -common if denominator < 0
      make(numerator / common, denominator / common)
    end

    def self.from_float(float)
      significand, exponent = decompose(float)
      exponent >= 0 ? make(significand << exponent, 1) : reduced(significand, 1 << -exponent)
    end

    # float == significand * 2**exponent
    def self.decompose(float)
      significand = Numbers.truncate(Primitive.float_scale(Primitive.float_fraction(float), Float::MANT_DIG))
      [significand, Primitive.float_exponent(float) - Float::MANT_DIG]
    end

    def self.round(rational, digits, mode)
      scale = digits < 0 ? make(1, 10**-digits) : make(10**digits, 1)
      scaled = rational * scale
      make(Rounding.divide(scaled.__numerator, scaled.__denominator, mode), 1) / scale
    end

    # The simplest Rational that rounds to this Float.
    def self.simplest_for_float(float)
      return -simplest_for_float(-float) if float < 0.0

      significand, exponent = decompose(float)
      return from_float(float) if significand == 0 || exponent >= 0

      simplest_between(reduced(2 * significand - 1, 2 << -exponent), reduced(2 * significand + 1, 2 << -exponent))
    end

    def self.simplest_near(number, tolerance)
      return -simplest_near(-number, tolerance) if number < 0

      tolerance = tolerance.abs
      low = number - tolerance
      high = number + tolerance
      low == high ? number.to_r : simplest_between(low, high)
    end

    # Follows the continued fractions of the two ends for as long as they agree.
    def self.simplest_between(low, high)
      numerator = earlier_denominator = 1
      denominator = earlier_numerator = 0
      until (term = low.ceil) < high
        term -= 1
        earlier_numerator, numerator = numerator, term * numerator + earlier_numerator
        earlier_denominator, denominator = denominator, term * denominator + earlier_denominator
        low, high = 1.quo(high - term), 1.quo(low - term)
      end
      reduced(term * numerator + earlier_numerator, term * denominator + earlier_denominator)
    end

    # Kernel#Rational
    def self.convert(numerator, denominator, raises)
      return reduced(numerator, denominator) if Primitive.integer?(numerator) && Primitive.integer?(denominator)
      return from_values(numerator, denominator) if raises

      numerator = try_text(numerator) if Primitive.string?(numerator)
      denominator = try_text(denominator) if Primitive.string?(denominator) && !numerator.nil?
      Numbers.if_convertible { from_values(numerator, denominator) }
    end

    def self.try_text(text)
      reader = NumberReader.new(text)
      Numbers.quietly { reader.whole_rational }
    end

    def self.from_values(numerator, denominator)
      raise TypeError, "can't convert nil into Rational" if numerator.nil? || Primitive.nil?(denominator)

      numerator = operand(numerator)
      return Convert.convert(numerator, Rational, :to_r) if Primitive.undefined?(denominator)

      denominator = operand(denominator)
      quotient(numeric(numerator), numeric(denominator))
    end

    def self.operand(value)
      value = value.__real if !Primitive.integer?(value) && Complexes.exactly_real?(value)
      return from_float(value) if Primitive.float?(value)
      return value if Primitive.kind_of?(value, Numeric)
      return NumberReader.new(value).whole_rational if Primitive.string?(value)

      Numbers.quietly { Convert.try_int(value) } || value
    end

    def self.numeric(value)
      return value if Primitive.kind_of?(value, Numeric)

      Convert.try_convert(value, Rational, :to_r) || raise(TypeError, "not an integer")
    end

    def self.quotient(numerator, denominator)
      (Numbers.quietly { Convert.try_convert(numerator, Rational, :to_r) } || numerator) / denominator
    end
  end
end
