module Kernel
  def Integer(value, base = undefined, exception: true)
    if Convert.flag(exception, "exception")
      Numbers.integer(value, base)
    else
      Numbers.try_integer(value, base)
    end
  end

  def Float(value, exception: true)
    Convert.flag(exception, "exception") ? Numbers.float(value) : Numbers.try_float(value)
  end

  def Rational(numerator, denominator = undefined, exception: true)
    Rationals.convert(numerator, denominator, Convert.flag(exception, "exception"))
  end

  def Complex(real, imaginary = undefined, exception: true)
    Complexes.convert(real, imaginary, Convert.flag(exception, "exception"))
  end

  module_function :Integer, :Float, :Rational, :Complex
end

class String
  def to_i(base = 10)
    base = Convert.to_c_int(base) unless Primitive.fixnum?(base)
    raise ArgumentError, "invalid radix #{base}" if base < 0

    Numbers.parse_integer(self, base, false)
  end

  def hex = Numbers.parse_integer(self, 16, false)
  def oct = Numbers.parse_integer(self, -8, false)
  def to_f = Numbers.parse_float(self, false)
  def to_r = NumberReader.new(self).leading_rational
  def to_c = NumberReader.new(self).leading_complex
end

class NilClass
  def to_r = Rationals.make(0, 1)
  def rationalize(_tolerance = nil) = Rationals.make(0, 1)
  def to_c = Complexes.make(0, 0)
end

module Internal
  # Kernel#Integer and Kernel#Float.
  module Numbers
    def self.integer(value, base = undefined)
      base = Primitive.undefined?(base) ? 0 : Convert.to_c_int(base)
      return integer_from_string(based_string(value), base) unless base == 0
      return value if Primitive.integer?(value)
      return truncate(value) if Primitive.float?(value)
      return integer_from_string(value, 0) if Primitive.string?(value)
      raise TypeError, "can't convert nil into Integer" if value.nil?

      converted = quietly { Convert.check_call(value, :to_int) }
      return converted if Primitive.integer?(converted)

      string = Convert.try_str(value)
      string ? integer_from_string(string, 0) : explicitly(value, Integer, :to_i)
    end

    # An error of `to_str` still shows, but not one of `to_int` or `to_i`.
    def self.try_integer(value, base)
      base = Primitive.undefined?(base) ? 0 : Convert.to_c_int(base)
      return if value.nil?

      converted = quietly { Convert.check_call(value, :to_int) } if base == 0 && !Primitive.string?(value)
      return converted if Primitive.integer?(converted)

      string = Convert.try_str(value)
      return parse_integer(string, base, true) if string

      quietly { Convert.convert(value, Integer, :to_i) } if base == 0
    end

    def self.float(value)
      return value if Primitive.float?(value)
      return widen(value) if Primitive.integer?(value)
      return float_from_string(value) if Primitive.string?(value)

      quotient_of_parts(value) || explicitly(value, Float, :to_f)
    end

    def self.try_float(value) = Primitive.string?(value) ? parse_float(value, true) : quietly { float(value) }

    def self.parse_integer(string, base, strict)
      check_ascii_compatible(string)
      return invalid_radix(string, base, strict) if base == 1 || base > 36 || base < -36

      Primitive.integer_parse(string, base, strict)
    end

    # Text that ends with its spaces or its sign is turned down before the base is looked at.
    def self.invalid_radix(string, base, strict)
      is_blank = !string.empty? && /\A\s*[-+]?\z/.match?(string.b)
      raise ArgumentError, "invalid radix #{base.abs}" unless is_blank

      0 unless strict
    end

    def self.parse_float(string, strict)
      check_ascii_compatible(string)
      float = Primitive.float_parse(string, strict)
      Warnings.verbose("Float #{string.strip} out of range") if float && !Primitive.float_is_finite(float)
      float
    end

    def self.check_ascii_compatible(string)
      return if Primitive.string_encoding(string) <= 2 || string.encoding.ascii_compatible?

      raise Encoding::CompatibilityError, "ASCII incompatible encoding: #{string.encoding}"
    end

    def self.based_string(value) = Convert.try_str(value) || raise(ArgumentError, "base specified for non string value")

    def self.integer_from_string(string, base)
      parse_integer(string, base, true) || raise(ArgumentError, "invalid value for Integer(): #{string.inspect}")
    end

    def self.float_from_string(string)
      float = parse_float(string, true)
      return float if float
      raise ArgumentError, "string for Float contains null byte" if string.b.include?("\0")

      raise ArgumentError, "invalid value for Float(): #{string.inspect}"
    end

    def self.explicitly(value, target, name)
      raise TypeError, "can't convert nil into #{target}" if value.nil?

      Convert.convert(value, target, name)
    end

    def self.quietly
      yield
    rescue StandardError
      nil
    end

    # Like `quietly`, but errors of arithmetic and of encoding still show.
    def self.if_convertible
      yield
    rescue ZeroDivisionError, FloatDomainError, EncodingError
      raise
    rescue StandardError
      nil
    end
  end
end
