# autoload: Internal::NumberReader
module Internal
  # Reads a Rational or a Complex from text. The `leading_` methods take as much as makes sense, and the `whole_` ones
  # raise unless that is all of it.
  class NumberReader
    def initialize(text)
      Numbers.check_ascii_compatible(text)
      @text = text
      @offset = 0
      skip_spaces
    end

    def leading_rational = (parts = rational_parts) ? rational(*parts) : Rationals.make(0, 1)
    def whole_rational = rational(*whole(rational_parts))
    def leading_complex = complex || @partial || Complexes.make(0, 0)

    def whole_complex
      raise ArgumentError, "string contains null byte" if Primitive.string_find_byte(@text, 0, 0) >= 0

      whole(complex)
    end

    private

    def whole(number)
      skip_spaces
      return number if number && @offset == @text.bytesize

      raise ArgumentError, "invalid value for convert(): #{@text.inspect}"
    end

    # [numerator, denominator, power of ten], or nil.
    def rational_parts
      negative = sign == "-"
      numerator, power = decimal || (return nil)
      denominator, lower_power = attempt { accept("/") && decimal } || [1, 0]
      raise Numbers.divided_by_zero if denominator == 0

      [negative ? -numerator : numerator, denominator, power - lower_power]
    end

    def rational(numerator, denominator, power)
      return power < 0 ? Rationals.make(0, 1) : raise(FloatDomainError, "Infinity") if Primitive.bignum?(power)
      return Rationals.reduced(numerator, denominator * 10**-power) if power < 0

      Rationals.reduced(numerator * 10**power, denominator)
    end

    # [significand, power of ten], or nil.
    def decimal
      whole = digits
      fraction = attempt { accept(".") && (digits || "") }
      return nil unless whole || fraction

      power = fraction == "" ? 0 : exponent.to_i - (fraction ? fraction.size : 0)
      skip_empty_exponent unless fraction == "" || exponent_read?
      [(fraction ? "#{whole}#{fraction}" : whole).to_i, power]
    end

    # CRuby lets an exponent with no digits pass, unless the text ends at its `e`.
    def skip_empty_exponent = attempt { accept("eE") && (sign || @offset < @text.bytesize) }
    def exponent_read? = @exponent_end == @offset

    def complex
      first = signed_part || (return nil)
      return Complexes.make(0, first) if accept("ijIJ")

      @partial = Complexes.make(first, 0)
      return (angle = signed_part(false)) && Complexes.polar(first, angle) if accept("@")
      return @partial unless next?("+-")

      second = signed_part
      second && accept("ijIJ") && Complexes.make(first, second)
    end

    # A lone `i` has the coefficient 1.
    def signed_part(may_be_imaginary = true)
      @is_negative = sign == "-"
      number = may_be_imaginary && next?("ijIJ") ? 1 : unsigned_part
      number && @is_negative ? -number : number
    end

    def unsigned_part
      start = @offset
      whole = digits
      fraction = attempt { accept(".") && digits }
      return nil unless whole || fraction

      is_float = exponent || fraction
      return cut_short(since(start).to_f) if !exponent_read? && signed_exponent_follows?
      return NumberReader.new(since(start)).leading_rational if attempt { accept("/") && digits }

      is_float ? since(start).to_f : whole.to_i
    end

    def signed_exponent_follows? = next?("eE") && next?("+-", 1)

    # A number such as `1e+` counts as a Float where it is the first, and is dropped where it is the second.
    def cut_short(float)
      @partial ||= Complexes.make(@is_negative ? -float : float, 0)
      nil
    end

    def exponent
      text = attempt { accept("eE") && (prefix = sign || "") && (power = digits) && "#{prefix}#{power}" }
      @exponent_end = @offset if text
      text
    end

    # Without their underscores.
    def digits
      start = @offset
      @offset = Primitive.decimal_digits_end(@text, start)
      return nil if @offset == start

      run = since(start)
      Primitive.string_find_byte(run, 0x5f, 0) < 0 ? run : run.delete("_")
    end

    def sign = accept("+-")
    def since(start) = Primitive.string_byteslice(@text, start, @offset - start)

    def skip_spaces
      @offset += 1 while next?(" \t\n\v\f\r")
    end

    def next?(choices, distance = 0)
      byte = Primitive.string_byte_at(@text, @offset + distance)
      byte && Primitive.string_find_byte(choices, byte, 0) >= 0
    end

    def accept(choices) = next?(choices) ? since((@offset += 1) - 1) : nil

    # Goes back if the block fails.
    def attempt
      start = @offset
      result = yield
      @offset = start unless result
      result || nil
    end
  end
end
