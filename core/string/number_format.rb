# autoload: Internal::NumberFormat
module Internal
  # The rarer numeric conversions of `format`. They pad with zeros, but not with spaces. A negative precision is none.
  module NumberFormat
    def self.integer(value, base, conversion, flags, width, precision)
      is_complement = value < 0 && base != 10 && flags & (Format::PLUS | Format::SPACE) == 0
      filler = Primitive.integer_to_string(is_complement ? base - 1 : 0, base)
      digits = is_complement ? complement(value, base, filler) : Primitive.integer_to_string(value.abs, base)
      digits = "" if value == 0 && precision == 0
      prefix = flags & Format::ALTERNATE == 0 ? "" : prefix(value, base, conversion, is_complement, precision, digits)
      lead = is_complement ? "#{prefix}.." : "#{sign(value < 0, flags)}#{prefix}"
      length = precision < 0 ? zero_padded_length(flags, width, lead) : precision - (is_complement ? 2 : 0)
      digits = digits.rjust(length, filler)
      "#{lead}#{conversion == 88 ? Primitive.string_change_case(digits, Cases::UP) : digits}"
    end

    # A negative number's digits in two's complement, with one of the endless leading ones.
    def self.complement(value, base, filler)
      count = (value.bit_length / (base - 1).bit_length) + 2
      "#{filler}#{Primitive.integer_to_string(value + (base**count), base).lstrip(filler)}"
    end

    def self.prefix(value, base, conversion, is_complement, precision, digits)
      return base == 10 || value == 0 ? "" : "0#{conversion.chr}" unless base == 8

      is_complement || digits == "0" || precision > digits.bytesize ? "" : "0"
    end

    # `%f` of an Integer or a Rational, which a Float would round.
    def self.exact(value, flags, width, precision)
      precision = 6 if precision < 0
      denominator = value.denominator
      scaled = ((value.numerator.abs * (10**precision)) + (denominator / 2)) / denominator
      digits = Primitive.integer_to_string(scaled, 10).rjust(precision + 1, "0")
      digits.insert(-precision - 1, ".") if precision > 0
      lead = sign(value.numerator < 0, flags)
      "#{lead}#{digits.rjust(zero_padded_length(flags, width, lead), "0")}"
    end

    # `%a`. The digit before the point is always 1, even for a subnormal number, unless the number is zero.
    def self.hexadecimal(value, conversion, flags, width, precision)
      digits, exponent = value == 0.0 ? ["0", 0] : hexadecimal_digits(value.abs, precision)
      fraction = digits[1..].ljust(precision, "0")
      point = fraction.empty? && flags & Format::ALTERNATE == 0 ? "" : "."
      lead = "#{sign(Primitive.float_has_sign_bit(value), flags)}0x"
      text = "#{digits[0]}#{point}#{fraction}p#{"+" if exponent >= 0}#{exponent}"
      text = "#{lead}#{text.rjust(zero_padded_length(flags, width, lead), "0")}"
      conversion == 65 ? text.upcase(:ascii) : text
    end

    # Without trailing zeros, and with the power of two.
    def self.hexadecimal_digits(value, precision)
      significand, exponent = Rationals.decompose(value)
      unit = precision >= 0 && precision < 13 ? 16**(13 - precision) : 1
      significand = Rounding.divide(significand, unit, :even) * unit
      return ["1", exponent + 53] if significand == 1 << 53

      significand >>= 4 while significand & 15 == 0
      [Primitive.integer_to_string(significand, 16), exponent + 52]
    end

    def self.not_finite(value, flags) = "#{sign(value < 0, flags)}#{Primitive.float_is_nan(value) ? "NaN" : "Inf"}"

    def self.sign(is_negative, flags)
      return "-" if is_negative
      return "+" if flags & Format::PLUS != 0

      flags & Format::SPACE == 0 ? "" : " "
    end

    def self.zero_padded_length(flags, width, lead)
      flags & (Format::ZERO | Format::LEFT) == Format::ZERO ? width - lead.bytesize : 0
    end
  end
end
