# autoload: Rational, Internal::Rationals
class Rational < Numeric
  class << self
    undef_method :new, :allocate

    private

    def convert(numerator, denominator = undefined)
      number = Rationals.convert(numerator, denominator, true)
      Numbers.rational?(number) ? Primitive.allocate(self).__describe(number.__numerator, number.__denominator) : number
    end
  end

  def numerator = @__numerator
  def denominator = @__denominator

  def +(other)
    return __with(@__numerator + other * @__denominator, @__denominator) if Primitive.integer?(other)
    return __add(other.__numerator, other.__denominator) if Primitive.kind_of?(other, Rational)

    Primitive.float?(other) ? __float + other : Coercion.operate(self, :+, other)
  end

  def -(other)
    return __with(@__numerator - other * @__denominator, @__denominator) if Primitive.integer?(other)
    return __add(-other.__numerator, other.__denominator) if Primitive.kind_of?(other, Rational)

    Primitive.float?(other) ? __float - other : Coercion.operate(self, :-, other)
  end

  def *(other)
    return __multiply(other, 1) if Primitive.integer?(other)
    return __multiply(other.__numerator, other.__denominator) if Primitive.kind_of?(other, Rational)

    Primitive.float?(other) ? __float * other : Coercion.operate(self, :*, other)
  end

  def /(other)
    return __divide(other, 1) if Primitive.integer?(other)
    return __divide(other.__numerator, other.__denominator) if Primitive.kind_of?(other, Rational)

    Primitive.float?(other) ? __float / other : Coercion.operate(self, :/, other)
  end
  alias quo /

  def fdiv(other)
    return __float / 0.0 if other == 0

    quotient = self / other
    Primitive.kind_of?(quotient, Rational) ? quotient.__float : quotient.to_f
  end

  def **(other)
    other = other.__numerator if Primitive.kind_of?(other, Rational) && other.__denominator == 1
    return __power(other) if Primitive.integer?(other)
    return __float**other if Primitive.float?(other)

    if Primitive.kind_of?(other, Numeric)
      return __power(0) if other == 0 || (@__numerator == 1 && @__denominator == 1)
      return __power(Numbers.negative?(other) ? -1 : 1) if @__numerator == 0
    end
    Primitive.kind_of?(other, Rational) ? __float**other.__float : Coercion.operate(self, :**, other)
  end

  def -@ = __with(-@__numerator, @__denominator)

  def abs = @__numerator < 0 ? __with(-@__numerator, @__denominator) : self
  alias magnitude abs

  def <=>(other)
    return @__numerator <=> other * @__denominator if Primitive.integer?(other)
    return __float <=> other if Primitive.float?(other)
    return Coercion.compare(self, other) unless Primitive.kind_of?(other, Rational)

    @__numerator * other.__denominator <=> other.__numerator * @__denominator
  end

  def ==(other)
    return @__denominator == 1 && @__numerator == other if Primitive.integer?(other)
    return __float == other if Primitive.float?(other)
    return other == self ? true : false unless Primitive.kind_of?(other, Rational)

    @__numerator == other.__numerator && @__denominator == other.__denominator
  end

  def hash = Primitive.hash_code_combine(Primitive.hash_code(@__numerator), Primitive.hash_code(@__denominator))
  def positive? = @__numerator > 0
  def negative? = @__numerator < 0

  def coerce(other)
    return [__with(other, 1), self] if Primitive.integer?(other)
    return [other, __float] if Primitive.float?(other)
    return [other, self] if Primitive.kind_of?(other, Rational)
    raise Numbers.not_coercible(other, self) unless Primitive.kind_of?(other, Complex)

    Complexes.exact_zero?(other.__imaginary) ? [Kernel.Rational(other.__real), self] : [other, Complexes.make(self, 0)]
  end

  def floor(digits = undefined) = __round(digits, :floor)
  def ceil(digits = undefined) = __round(digits, :ceil)
  def truncate(digits = undefined) = __round(digits, :truncate)
  def round(digits = undefined, half: nil) = __round(digits, Rounding.mode(half))

  def to_i = Rounding.divide(@__numerator, @__denominator, :truncate)
  def to_f = __float
  def to_r = self

  def rationalize(tolerance = undefined)
    Primitive.undefined?(tolerance) ? self : Rationals.simplest_near(self, tolerance)
  end

  def to_s
    Primitive.string_buffer(8, Encodings::US_ASCII) << Convert.to_s(@__numerator) << "/" << Convert.to_s(@__denominator)
  end

  def inspect = Primitive.string_copy_as("(#{@__numerator}/#{@__denominator})", Encodings::US_ASCII)

  def __describe(numerator, denominator)
    @__numerator = numerator
    @__denominator = denominator
    Primitive.freeze(self)
  end

  def __numerator = @__numerator
  def __denominator = @__denominator
  def __with(numerator, denominator) = Primitive.allocate(Primitive.class_of(self)).__describe(numerator, denominator)
  def __float = Integers.ratio(@__numerator, @__denominator)

  # These two cancel before they multiply, to keep the numbers small.
  def __add(numerator, denominator)
    shared = Primitive.integer_gcd(@__denominator, denominator)
    sum = @__numerator * (denominator / shared) + numerator * (@__denominator / shared)
    return __with(sum, @__denominator * denominator) if shared == 1

    common = Primitive.integer_gcd(sum, shared)
    __with(sum / common, @__denominator / shared * (denominator / common))
  end

  def __multiply(numerator, denominator)
    first = Primitive.integer_gcd(@__numerator, denominator)
    second = Primitive.integer_gcd(numerator, @__denominator)
    __with(@__numerator / first * (numerator / second), @__denominator / second * (denominator / first))
  end

  def __divide(numerator, denominator)
    raise Numbers.divided_by_zero if numerator == 0

    numerator < 0 ? __multiply(-denominator, -numerator) : __multiply(denominator, numerator)
  end

  def __power(exponent)
    return __with(1, 1).__divide(@__numerator, @__denominator).__power(-exponent) if exponent < 0

    __with(@__numerator**exponent, @__denominator**exponent)
  end

  def __round(digits, mode)
    return Rounding.divide(@__numerator, @__denominator, mode) if Primitive.undefined?(digits)

    rounded = Rationals.round(self, Integers.check(digits), mode)
    digits < 1 ? rounded.__numerator : rounded
  end

  private

  def marshal_dump = [@__numerator, @__denominator]
end
