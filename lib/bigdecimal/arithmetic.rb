# autoload: Internal::Library_bigdecimal

module Internal
  # Arithmetic on BigDecimals. Results are exact where `digits` is 0, and otherwise correctly rounded to that many.
  module Decimals
    FLOAT_DIGITS = 16
    # Outside these a number overflows or underflows.
    LARGEST_EXPONENT = 9_223_372_036_854_775_800
    SMALLEST_EXPONENT = -9_223_372_036_854_775_808
    SPECIALS = {}
    POWERS = Array.new(100) { |exponent| 10**exponent }

    def self.ten_to(exponent) = Primitive.fixnum?(exponent) && exponent >= 0 && exponent < 100 ? POWERS[exponent] : 10**exponent

    # A zero, an infinity or NaN.
    def self.special(sign) = SPECIALS[sign] ||= Primitive.allocate(BigDecimal).__describe(sign, 0, 0)

    def self.make(coefficient, scale, digits = 0)
      return special(BigDecimal::SIGN_POSITIVE_ZERO) if coefficient == 0

      excess = digits == 0 ? 0 : Primitive.integer_decimal_length(coefficient) - digits
      return make(round(coefficient, excess, DecimalSettings.current.rounding), scale + excess) if excess > 0
      return out_of_range(coefficient <=> 0, scale) unless Primitive.fixnum?(scale) || in_range?(coefficient, scale)

      zeros = Primitive.integer_trailing_decimal_zeros(coefficient)
      coefficient /= ten_to(zeros) if zeros > 0
      Primitive.allocate(BigDecimal).__describe(coefficient < 0 ? -2 : 2, coefficient, scale + zeros)
    end

    # Rounds a truncated result of more than `digits` digits. If it is inexact, a sticky 1 is appended to break ties.
    def self.make_cut(magnitude, is_exact, sign, scale, digits)
      make(sign * (magnitude * 10 + (is_exact ? 0 : 1)), scale - 1, digits)
    end

    def self.in_range?(coefficient, scale)
      exponent = Primitive.integer_decimal_length(coefficient) + scale
      exponent >= SMALLEST_EXPONENT && exponent <= LARGEST_EXPONENT
    end

    def self.out_of_range(sign, scale)
      kind = scale > 0 ? BigDecimal::EXCEPTION_OVERFLOW : BigDecimal::EXCEPTION_UNDERFLOW
      DecimalSettings.signal(kind, scale > 0 ? "Exponent overflow" : "Exponent underflow")
      special(scale > 0 ? sign * BigDecimal::SIGN_POSITIVE_INFINITE : sign)
    end

    # Drops this many digits.
    def self.round(coefficient, count, mode)
      mode = coefficient < 0 ? :floor : :ceil if mode == :away
      return Rounding.divide(coefficient <=> 0, 10, mode) if count > Primitive.integer_bit_length(coefficient) + 1

      Rounding.divide(coefficient, ten_to(count), mode)
    end

    def self.to_places(number, places, mode)
      count = -places - number.__scale
      return number if count <= 0 || number.__coefficient == 0

      # The gem rounds away from zero only at a place that lies within the number's words.
      mode = :truncate if mode == :away && -places > DecimalWords.whole_digits(number)
      rounded = round(number.__coefficient, count, mode)
      rounded == 0 ? special(number.sign <=> 0) : make(rounded, -places)
    end

    def self.to_digits(number, digits)
      number.__coefficient == 0 || digits == 0 ? number : make(number.__coefficient, number.__scale, digits)
    end

    # Zeros, infinities and NaN follow IEEE 754, so an operation on one is done on Floats. Other numbers become 1 or -1.
    def self.stand_in(number) = number.finite? && !number.zero? ? number.sign / 2.0 : number.to_f

    def self.from_stand_in(float)
      return special(BigDecimal::SIGN_NaN) if float.nan?

      special((Primitive.float_has_sign_bit(float) ? -1 : 1) * (float == 0.0 ? 1 : BigDecimal::SIGN_POSITIVE_INFINITE))
    end

    def self.add(left, right, digits)
      if left.__coefficient == 0 || right.__coefficient == 0
        sum = stand_in(left) + stand_in(right)
        return sum.abs == 1.0 ? to_digits(left.zero? ? right : left, digits) : from_stand_in(sum)
      end

      left, right = right, left if left.__scale < right.__scale
      right = negligible(right, left, digits) if digits > 0
      make(left.__coefficient * ten_to(left.__scale - right.__scale) + right.__coefficient, right.__scale, digits)
    end

    # An addend far below the digits that are kept counts only by its sign.
    def self.negligible(small, large, digits)
      scale = large.__scale - digits - 2
      small.exponent <= scale ? make(small.sign <=> 0, scale) : small
    end

    def self.multiply(left, right, digits)
      product = left.__coefficient * right.__coefficient
      return from_stand_in(stand_in(left) * stand_in(right)) if product == 0

      make(product, left.__scale + right.__scale, digits)
    end

    def self.divide(left, right, digits)
      if left.__coefficient == 0 || right.__coefficient == 0
        is_pole = right.zero? && left.__coefficient != 0
        DecimalSettings.signal(BigDecimal::EXCEPTION_ZERODIVIDE, "divided by 0") if is_pole
        return from_stand_in(stand_in(left) / stand_in(right))
      end

      mode = DecimalSettings.current.rounding
      return DecimalWords.divide(left, right, digits) unless mode == :up || mode == :truncate

      shift = Bounds.max(digits + 1 + right.__length - left.__length, 0)
      quotient, rest = (left.__coefficient.abs * ten_to(shift)).divmod(right.__coefficient.abs)
      quotient = -quotient unless left.sign == right.sign
      scale = left.__scale - right.__scale - shift
      # In these two modes the digits that are dropped decide alone, whatever remains beyond them.
      rest == 0 ? to_digits(make(quotient, scale), digits) : make(quotient, scale, digits)
    end

    def self.division_digits(left, right)
      at_most_limit(Bounds.max(Bounds.max(left.precision, right.precision), FLOAT_DIGITS) + FLOAT_DIGITS)
    end

    def self.at_most_limit(digits)
      limit = DecimalSettings.current.limit
      limit > 0 && limit < digits ? limit : digits
    end

    # Both as BigDecimals.
    def self.divmod(left, right)
      return [BigDecimal::NAN, BigDecimal::NAN] if left.nan? || right.nan?
      raise Numbers.divided_by_zero if right.zero?
      return [divide(left, right, 0), BigDecimal::NAN] if left.infinite?
      return [make(0, 0), left] if left.zero? || (left.sign * right.sign > 0 && left.abs < right.abs)
      return [make(-1, 0), right] if right.infinite?

      scale = Bounds.min(left.__scale, right.__scale)
      quotient, rest = left._decimal_shift(-scale).__integer.divmod(right._decimal_shift(-scale).__integer)
      [make(quotient, 0), make(rest, scale)]
    end

    # Raises for an infinity or NaN if the program has asked for that. The gem words the four operators' message apart.
    def self.checked(number, is_operator = false)
      return number if number.__coefficient != 0 || number.zero?

      kind = number.nan? ? BigDecimal::EXCEPTION_NaN : BigDecimal::EXCEPTION_INFINITY
      DecimalSettings.signal(kind, is_operator ? "Computation results to '#{number.__text}'" : complaint(number))
      number
    end

    def self.complaint(number) = "Computation results in '#{number.__text}'#{" (Not a Number)" if number.nan?}"

    def self.precision(digits)
      digits = Convert.to_long(digits)
      digits < 0 ? raise(ArgumentError, "negative precision") : digits
    end

    def self.limited(digits) = digits == 0 ? DecimalSettings.current.limit : digits

    # The other side of an operation on `beside`, or nil if it takes `coerce`.
    def self.operand(value, beside, digits = 0)
      return value if Primitive.kind_of?(value, BigDecimal)
      return make(value, 0) if Primitive.integer?(value)
      return from_float(value, 0) if Primitive.float?(value)
      return nil unless Primitive.kind_of?(value, Rational)

      from_rational(value, [digits, beside.__stored_length, 2 * FLOAT_DIGITS].max)
    end

    def self.from_rational(rational, digits)
      numerator = make(rational.numerator, 0)
      denominator = make(rational.denominator, 0)
      divide(numerator, denominator, digits == 0 ? division_digits(numerator, denominator) : digits)
    end

    def self.from_float(float, digits)
      return from_stand_in(float) if float == 0.0 || !float.finite?
      raise ArgumentError, "precision too large." if digits > FLOAT_DIGITS

      return DecimalText.read(Format.render("%.*e", [digits - 1, float]), true) if digits != 0

      # The gem cuts off a seventeenth digit, so that 0.1 + 0.2 becomes 0.3.
      shortest = DecimalText.read(float.to_s, true)
      shortest.precision > FLOAT_DIGITS ? shortest.round(FLOAT_DIGITS - shortest.exponent, :down) : shortest
    end

    # Kernel#BigDecimal
    def self.convert(value, digits)
      return checked(digits ? value.__copy : value) if Primitive.kind_of?(value, BigDecimal)
      return make(value, 0) if Primitive.integer?(value)
      return checked(from_float(value, digits || 0)) if Primitive.float?(value)

      Primitive.string?(value) ? checked(DecimalText.read(value, true)) : convert_compound(value, digits)
    end

    def self.convert_compound(value, digits)
      if Primitive.kind_of?(value, Rational)
        from_rational(value, digits || raise(ArgumentError, "can't omit precision for a Rational."))
      elsif Primitive.kind_of?(value, Complex)
        raise ArgumentError, "Unable to make a BigDecimal from non-zero imaginary number" unless value.imaginary == 0

        convert(value.real, digits)
      else
        raise TypeError, "can't convert #{Convert.describe(value)} into BigDecimal"
      end
    end
  end
end
