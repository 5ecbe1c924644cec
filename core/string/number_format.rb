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
