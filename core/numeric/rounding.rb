module Internal
  # Exact rounding. A mode is :floor, :ceil, :truncate, or how a tie goes: :up, :down or :even.
  module Rounding
    def self.mode(half)
      return :up if half.nil?
      return half if :up == half || :even == half || :down == half

      name = Primitive.symbol?(half) ? Primitive.symbol_name(half) : Convert.try_str(half)
      Numbers.check_ascii_compatible(name) if name
      mode = name&.downcase(:ascii)
      return mode.to_sym if mode == "up" || mode == "even" || mode == "down"

      raise ArgumentError, "invalid rounding mode: #{name || Convert.inspect(half)}"
    end

    # The denominator is positive.
    def self.divide(numerator, denominator, mode)
      quotient = numerator / denominator
      rest = numerator - quotient * denominator
      return quotient if rest == 0 || mode == :floor
      return quotient + 1 if mode == :ceil
      return numerator < 0 ? quotient + 1 : quotient if mode == :truncate

      excess = rest * 2 - denominator
      return excess > 0 ? quotient + 1 : quotient unless excess == 0

      upwards = mode == :even ? quotient.odd? : (mode == :up) == (numerator > 0)
      upwards ? quotient + 1 : quotient
    end

    def self.integer(integer, digits, mode)
      return integer if digits >= 0 || integer == 0

      away_from_zero = mode == (integer < 0 ? :floor : :ceil)
      return 0 if !away_from_zero && -digits > Primitive.integer_bit_length(integer) + 1

      unit = 10**-digits
      divide(integer, unit, mode) * unit
    end
  end
end
