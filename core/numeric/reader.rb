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

    def leading_rational = rational || Rationals.make(0, 1)
    def whole_rational = whole(rational)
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

    def rational
      negative = sign == "-"
      number = exact_decimal || (return nil)
      denominator = attempt { accept("/") && exact_decimal }
      number /= denominator if denominator
      negative ? -number : number
    end

    def exact_decimal
      whole = digits
      fraction = attempt { accept(".") && (digits || "") }
      return nil unless whole || fraction

      power = fraction == "" ? 0 : exponent.to_i - (fraction ? fraction.size : 0)
      significand = (fraction ? "#{whole}#{fraction}" : whole).to_i
      power < 0 ? Rationals.reduced(significand, 10**-power) : Rationals.make(significand * 10**power, 1)
    end

    def complex
      first = signed_part || (return nil)
      return Complexes.make(0, first) if accept("ijIJ")

      @partial = Complexes.make(first, 0)
      return (angle = signed_part) && Complexes.polar(first, angle) if accept("@")
      return @partial unless next?("+-")

      second = signed_part
      second && accept("ijIJ") && Complexes.make(first, second)
    end

    # A lone `i` has the coefficient 1.
    def signed_part
      negative = sign == "-"
      number = next?("ijIJ") ? 1 : unsigned_part
      number && negative ? -number : number
    end

    def unsigned_part
      start = @offset
      whole = digits
      fraction = attempt { accept(".") && digits }
      return nil unless whole || fraction

      is_float = exponent || fraction
      return NumberReader.new(since(start)).leading_rational if attempt { accept("/") && digits }

      is_float ? since(start).to_f : whole.to_i
    end

    def exponent = attempt { accept("eE") && (prefix = sign || "") && (power = digits) && "#{prefix}#{power}" }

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

    def next?(choices)
      @offset < @text.bytesize && Primitive.string_find_byte(choices, Primitive.string_byte(@text, @offset), 0) >= 0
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
