# autoload: Internal::Library_bigdecimal

module Internal
  # BigDecimals to and from text.
  module DecimalText
    SPECIALS = { "Infinity" => 3, "+Infinity" => 3, "-Infinity" => -3, "NaN" => 0 }
    NUMBER = /\G\s*([-+])?(?:(\d+(?:_\d+)*)(?:_(?!\S))?)?(?:\.(\d+(?:_\d+)*)?)?(?:[deDE]([-+]?\d+(?:_\d+)*))?\s*/

    PLAIN_LENGTH = 18

    # A loose read takes as much as makes sense.
    def self.read(text, strict) = read_plain(text) || read_any(text, strict)

    # nil unless it is a short one like "-12.50".
    def self.read_plain(text)
      size = Primitive.string_bytesize(text)
      return unless size > 0 && size <= PLAIN_LENGTH && Primitive.string_is_ascii(text)

      start = Primitive.string_byte(text, 0) == 45 ? 1 : 0
      coefficient = scale = 0
      offset = start
      while offset < size
        byte = Primitive.string_byte(text, offset)
        offset += 1
        next coefficient = coefficient * 10 + byte - 48 if byte >= 48 && byte <= 57
        return unless byte == 46 && scale == 0 && offset > start + 1 && offset < size

        scale = offset - size
      end
      Decimals.make(start == 0 ? coefficient : -coefficient, scale) if coefficient != 0
    end

    def self.read_any(text, strict)
      Strings.c_string(text)
      match = NUMBER.__search(Primitive.string_is_ascii(text) ? text : text.b, 0)
      sign, whole, fraction, power = match.__captures
      unless (whole || fraction) && (!strict || match.__end(0) == text.bytesize)
        special = SPECIALS[text.b.strip]
        return Decimals.special(special) if special
        raise ArgumentError, "invalid value for BigDecimal(): \"#{text}\"" if strict

        power = nil
        sign = nil if !whole && text.b.lstrip.start_with?("-_")
      end

      fraction = fraction ? fraction.delete("_") : ""
      coefficient = "#{sign}#{whole}#{fraction}".to_i
      return Decimals.special(sign == "-" ? -1 : 1) if coefficient == 0

      scale = power.to_i - fraction.size
      is_tiny = scale < 0 && Primitive.bignum?(scale) && !Decimals.in_range?(coefficient, scale)
      is_tiny ? Decimals.special(coefficient <=> 0) : Decimals.make(coefficient, scale)
    end

    def self.write(number, format)
      plus, group, is_fixed = options(format)
      text = Primitive.string_buffer(24, Encodings::US_ASCII)
      return text << "NaN" if number.nan?

      text << (number.sign < 0 ? "-" : plus)
      return text << (number.zero? ? "0.0" : "Infinity") if number.__coefficient == 0

      digits = number.__coefficient.abs.to_s
      point = digits.size + number.__scale
      text << (is_fixed ? fixed(digits, point, group) : "0.#{grouped(digits, group)}e#{point}")
    end

    # What stands for a plus sign, the size of the groups of digits, and whether there is no exponent.
    def self.options(format)
      return ["", 0, format == "F"] if format.nil? || format == "F"

      unless Primitive.string?(format)
        group = Convert.to_c_int(format)
        return group > 0 ? ["", group, false] : raise(ArgumentError, "argument must be positive")
      end

      plus = format.start_with?("+", " ") ? format[0] : ""
      rest = format[plus.size..].delete(" \t\n")
      [plus, rest.to_i.abs, rest.delete("0-9").start_with?("f", "F")]
    end

    def self.fixed(digits, point, group)
      whole = point > 0 ? digits[0, point].ljust(point, "0") : "0"
      fraction = point >= digits.size ? "0" : point > 0 ? digits[point..] : "0" * -point + digits
      group == 0 ? "#{whole}.#{fraction}" : "#{grouped(whole.reverse, group).reverse}.#{grouped(fraction, group)}"
    end

    def self.grouped(digits, size) = size == 0 ? digits : digits.each_char.each_slice(size).map(&:join).join(" ")
  end
end
