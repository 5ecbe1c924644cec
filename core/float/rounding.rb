class Float
  def floor(digits = undefined)
    Primitive.undefined?(digits) ? Floats.floor(self) : Floats.to_digits(self, digits, :floor)
  end

  def ceil(digits = undefined)
    Primitive.undefined?(digits) ? Floats.ceil(self) : Floats.to_digits(self, digits, :ceil)
  end

  def truncate(digits = undefined)
    return to_i if Primitive.undefined?(digits)

    Floats.to_digits(self, digits, Primitive.float_has_sign_bit(self) ? :ceil : :floor)
  end

  def round(digits = undefined, half: nil)
    return Floats.round(self) if Primitive.undefined?(digits) && half.nil?

    Floats.to_digits(self, Primitive.undefined?(digits) ? 0 : digits, Rounding.mode(half))
  end
end

module Internal
  module Floats
    # With more decimals than this, scaling in floating point is too coarse.
    MOST_SCALED_DIGITS = 14

    def self.floor(float) = whole(Primitive.float_floor_to_word(float), float)
    def self.ceil(float) = whole(Primitive.float_ceil_to_word(float), float)
    def self.round(float) = whole(Primitive.float_round_to_word(float), float)

    # A Float too large for a word has no fraction.
    def self.whole(word, float) = Primitive.undefined?(word) ? Numbers.truncate(float) : word

    def self.to_digits(float, digits, mode)
      digits = Convert.to_c_int(digits)
      return to_decimals(float, digits, mode) if digits > 0

      to_units = digits == 0 || mode == :floor || mode == :ceil
      Rounding.integer(Numbers.truncate(to_units ? to_multiple(float, 1.0, mode) : float), digits, mode)
    end

    def self.to_decimals(float, digits, mode)
      return float if float == 0.0
      return non_finite(float, digits, mode) unless Primitive.float_is_finite(float)

      # The decimal exponent lies between a quarter and a third of the binary one.
      exponent = Primitive.float_exponent(float)
      return float if digits >= (exponent > 0 ? 17 - exponent / 4 : 18 + -exponent / 3)
      return 0.0 if exponent <= 0 && digits < -exponent / 4 && mode != (float < 0.0 ? :floor : :ceil)
      return Rationals.round(Rationals.from_float(float), digits, mode).to_f if digits > MOST_SCALED_DIGITS

      scale = (10**digits).to_f
      to_multiple(float, scale, mode) / scale
    end

    # CRuby's `floor` and `ceil` raise for the counts of digits at which they go through a Rational.
    def self.non_finite(float, digits, mode)
      is_exact = (mode == :floor || mode == :ceil) && digits > MOST_SCALED_DIGITS && digits < 18
      is_exact ? Numbers.truncate(float) : float
    end

    # Rounds float * scale. The product is inexact, so most modes check the next candidate against `float` itself.
    def self.to_multiple(float, scale, mode)
      if mode == :floor
        count = Primitive.float_floor(float * scale)
        scale != 1.0 && (count + 1.0) / scale <= float ? count + 1.0 : count
      elsif mode == :ceil
        Primitive.float_ceil(float * scale)
      else
        float < 0.0 ? -nearest_multiple(-float, scale, mode) : nearest_multiple(float, scale, mode)
      end
    end

    def self.nearest_multiple(float, scale, mode)
      return nearest_even_multiple(float, scale) if mode == :even

      count = Primitive.float_round(float * scale)
      return (count - 0.5) / scale >= float ? count - 1.0 : count if mode == :down

      scale != 1.0 && (count + 0.5) / scale <= float ? count + 1.0 : count
    end

    def self.nearest_even_multiple(float, scale)
      whole = Primitive.float_floor(float)
      scaled_fraction = (float - whole) * scale
      steps = Primitive.float_floor(scaled_fraction)
      below = whole * scale + steps
      return whole * scale + (steps + 1.0) if scaled_fraction - steps > 0.5

      is_tie = scaled_fraction - steps == 0.5 || (below + 0.5) / scale <= float
      is_tie ? whole * scale + (steps + Primitive.float_remainder(below, 2.0)) : below
    end
  end
end
