# autoload: Internal::Library_bigdecimal

# A finite one is coefficient * Decimals.ten_to(scale), with no trailing zero in the coefficient. Any other has the coefficient 0,
# and only its sign says what it is.
class BigDecimal < Numeric
  VERSION = "4.0.1"
  BASE = 1_000_000_000

  SIGN_NaN = 0
  SIGN_POSITIVE_ZERO = 1
  SIGN_NEGATIVE_ZERO = -1
  SIGN_POSITIVE_FINITE = 2
  SIGN_NEGATIVE_FINITE = -2
  SIGN_POSITIVE_INFINITE = 3
  SIGN_NEGATIVE_INFINITE = -3

  class << self
    undef_method :new

    def allocate = raise(TypeError, "allocator undefined for #{Convert.module_name(self)}")
    def double_fig = Decimals::FLOAT_DIGITS
    def interpret_loosely(text) = DecimalText.read(Convert.to_str(text), false)

    def _load(text)
      digits, separator, number = Convert.to_str(text).partition(":")
      is_marked = !separator.empty? && digits.count("^0-9") == 0
      raise TypeError, "load failed: invalid character in the marshaled string" unless is_marked

      DecimalText.read(number, true)
    end
  end

  def __describe(sign, coefficient, scale)
    @__sign = sign
    @__coefficient = coefficient
    @__scale = scale
    Primitive.freeze(self)
  end

  def __coefficient = @__coefficient
  def __scale = @__scale
  def __copy = Primitive.allocate(BigDecimal).__describe(@__sign, @__coefficient, @__scale)
  def __text = DecimalText.write(self, nil)
  def __length = Primitive.integer_decimal_length(@__coefficient)
  def __stored_length = DecimalWords.stored_digits(self)

  INFINITY = Decimals.special(SIGN_POSITIVE_INFINITE)
  NAN = Decimals.special(SIGN_NaN)

  def sign = @__sign
  def nan? = @__sign == SIGN_NaN
  def zero? = @__sign.abs == SIGN_POSITIVE_ZERO
  def nonzero? = zero? ? nil : self
  def finite? = @__sign != SIGN_NaN && @__sign.abs != SIGN_POSITIVE_INFINITE
  def infinite? = @__sign.abs == SIGN_POSITIVE_INFINITE ? @__sign <=> 0 : nil

  def exponent = __length + @__scale
  alias __exponent exponent
  def n_significant_digits = __length
  def precision = Bounds.max(exponent, 0) + scale
  def scale = @__scale < 0 ? -@__scale : 0
  def precision_scale = [precision, scale]

  def _decimal_shift(count)
    count = Convert.to_word(count)
    @__coefficient == 0 ? Decimals.checked(self) : Decimals.make(@__coefficient, @__scale + count)
  end

  def split
    digits = finite? ? @__coefficient.abs.to_s : __text.delete_prefix("-")
    [@__sign <=> 0, digits.b, 10, exponent]
  end

  def dup = self
  alias clone dup

  def hash = [@__sign, @__coefficient, @__scale].hash

  def coerce(other) = [Decimals.operand(other, self) || raise(Errors.coercion(other, self)), self]

  def <=>(other) = __compare(other) { Coercion.compare(self, other) }
  def <(other) = __compare(other) { return Coercion.relate(self, :<, other) } == -1
  def >(other) = __compare(other) { return Coercion.relate(self, :>, other) } == 1
  def <=(other) = (__compare(other) { return Coercion.relate(self, :<=, other) } || 1) <= 0
  def >=(other) = (__compare(other) { return Coercion.relate(self, :>=, other) } || -1) >= 0

  def ==(other)
    order = __compare(other) do
      left, right = Coercion.optional_pair(self, other) || (return false)
      return left == right ? true : false
    end
    order == 0
  end
  alias === ==
  alias eql? ==

  # Yields if `other` is not a number that it knows.
  def __compare(other)
    other = Decimals.operand(other, self) || (return yield)
    return nil if nan? || other.nan?
    return zero? && other.zero? ? 0 : @__sign <=> other.sign if @__sign != other.sign || @__coefficient == 0

    gap = @__scale - other.__scale
    order = gap.abs > 18 ? exponent <=> other.exponent : 0
    return @__sign < 0 ? -order : order unless order == 0

    gap >= 0 ? @__coefficient * Decimals.ten_to(gap) <=> other.__coefficient : @__coefficient <=> other.__coefficient * Decimals.ten_to(-gap)
  end

  def to_s(format = nil) = DecimalText.write(self, format)
  def inspect = __text.b

  def _dump(_depth = nil) = "#{__stored_length}:#{__text}".b

  def to_i
    return Decimals.to_places(__finite, 0, :truncate).__integer unless @__scale < 0 && @__scale > -100

    whole = @__coefficient.abs / Decimals.ten_to(-@__scale)
    @__sign < 0 ? -whole : whole
  end
  alias to_int to_i

  def to_r = __finite.__scale >= 0 ? Rationals.make(__integer, 1) : Rationals.reduced(@__coefficient, Decimals.ten_to(-@__scale))

  def to_f
    return nan? ? Float::NAN : Float::INFINITY * @__sign unless finite?
    return 0.0 * @__sign if zero?

    float = "#{@__coefficient}e#{@__scale}".to_f
    DecimalSettings.signal(EXCEPTION_OVERFLOW, "BigDecimal to Float conversion") if float.infinite?
    DecimalSettings.signal(EXCEPTION_UNDERFLOW, "BigDecimal to Float conversion") if float == 0.0
    float
  end

  def __integer = @__coefficient * Decimals.ten_to(@__scale)
  def __finite = finite? ? self : raise(FloatDomainError, Decimals.complaint(self))

  def fix = Decimals.to_places(self, 0, :truncate)
  def truncate(places = undefined) = __round(places, :truncate)
  def floor(places = undefined) = __round(places, :floor)
  def ceil(places = undefined) = __round(places, :ceil)

  def frac
    return self if @__coefficient == 0

    @__scale >= 0 ? Decimals.special(@__sign <=> 0) : Decimals.add(self, -fix, 0)
  end

  def round(places = undefined, mode = undefined)
    places, mode = 0, places if Primitive.hash?(places) && Primitive.undefined?(mode)
    return __round(places, DecimalSettings.rounding_named(mode)) unless Primitive.undefined?(mode)

    places = Convert.to_c_int(places) unless Primitive.undefined?(places)
    rounded = __round(places, DecimalSettings.current.rounding)
    !Primitive.undefined?(places) && places < 1 ? rounded.to_i : rounded
  end

  def __round(places, mode)
    return Decimals.to_places(__finite, 0, mode).__integer if Primitive.undefined?(places)

    Decimals.checked(Decimals.to_places(self, Convert.to_c_int(places), mode))
  end
end

module Kernel
  def BigDecimal(value, digits = undefined, exception: true)
    raises = Convert.flag(exception, "exception")
    digits = Primitive.undefined?(digits) ? nil : Convert.to_int(digits)
    return raises ? raise(ArgumentError, "negative precision") : nil if digits && digits < 0

    value = Convert.try_str(value) || value unless Primitive.kind_of?(value, Numeric)
    return Decimals.convert(value, digits) if raises

    Strings.c_string(value) if Primitive.string?(value)
    Numbers.if_convertible { Decimals.convert(value, digits) }
  end

  module_function :BigDecimal
end
