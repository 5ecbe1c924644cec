# autoload: Complex, Internal::Complexes
class Complex < Numeric
  class << self
    undef_method :new, :allocate

    def rectangular(real, imaginary = 0) = Complexes.make(Complexes.real(real), Complexes.real(imaginary), self)
    alias rect rectangular

    def polar(magnitude, angle = 0) = Complexes.polar(Complexes.real(magnitude), Complexes.real(angle), self)

    private

    def convert(real, imaginary = undefined)
      number = Complexes.convert(real, imaginary, true)
      Primitive.kind_of?(number, Complex) ? Complexes.make(number.__real, number.__imaginary, self) : number
    end
  end

  undef_method :%, :div, :divmod, :floor, :ceil, :modulo, :remainder, :round, :step, :truncate, :i, :positive?,
               :negative?, :<, :<=, :>, :>=, :between?, :clamp

  def real = @__real

  def imaginary = @__imaginary
  alias imag imaginary

  def rectangular = [@__real, @__imaginary]
  alias rect rectangular

  def abs
    return Primitive.float?(@__real) ? @__imaginary.abs.to_f : @__imaginary.abs if @__real == 0
    return Primitive.float?(@__imaginary) ? @__real.abs.to_f : @__real.abs if @__imaginary == 0

    Primitive.math_hypot(Convert.to_double(@__real), Convert.to_double(@__imaginary))
  end
  alias magnitude abs

  def abs2 = @__real * @__real + @__imaginary * @__imaginary

  def arg = Primitive.math_atan2(Numbers.to_float(@__imaginary), Numbers.to_float(@__real))
  alias angle arg
  alias phase arg

  def polar = [abs, arg]

  def conjugate = __with(@__real, -@__imaginary)
  alias conj conjugate

  def real? = false
  def finite? = @__real.finite? && @__imaginary.finite? ? true : false
  def infinite? = @__real.infinite? || @__imaginary.infinite? ? 1 : nil

  def ==(other)
    equal =
      if Primitive.kind_of?(other, Complex) then @__real == other.__real && @__imaginary == other.__imaginary
      elsif Complexes.real?(other) then @__real == other && @__imaginary == 0
      else other == self
      end
    equal ? true : false
  end

  def eql?(other)
    Primitive.kind_of?(other, Complex) &&
      Primitive.same?(Primitive.class_of(@__real), Primitive.class_of(other.__real)) &&
      Primitive.same?(Primitive.class_of(@__imaginary), Primitive.class_of(other.__imaginary)) && self == other
  end

  def <=>(other)
    return Coercion.compare(self, other) unless Primitive.kind_of?(other, Numeric)
    return nil unless @__imaginary == 0
    return other.__imaginary == 0 ? @__real <=> other.__real : nil if Primitive.kind_of?(other, Complex)

    other.real? ? @__real <=> other : Coercion.compare(@__real, other)
  end

  def hash = Primitive.hash_code_combine(~Primitive.hash_code(@__real), Primitive.hash_code(@__imaginary))

  def coerce(other)
    return [other, self] if Primitive.kind_of?(other, Complex)
    return [__with(other, 0), self] if Complexes.real?(other)

    raise Numbers.not_coercible(other, self)
  end

  def denominator = @__real.denominator.lcm(@__imaginary.denominator)

  def numerator
    common = denominator
    __with(@__real.numerator * (common / @__real.denominator),
           @__imaginary.numerator * (common / @__imaginary.denominator))
  end

  def to_c = self
  def to_i = __only_real("Integer").to_i
  def to_f = __only_real("Float").to_f
  def to_r = (Primitive.float?(@__imaginary) && @__imaginary.to_r == 0 ? @__real : __only_real("Rational")).to_r
  def rationalize(*tolerance) = __only_real("Rational").rationalize(*tolerance)

  def to_s = __format("", "") { |part| Convert.to_s(part) }
  def inspect = __format("(", ")") { |part| Convert.inspect(part) }

  def __describe(real, imaginary)
    @__real = real
    @__imaginary = imaginary
    Primitive.freeze(self)
  end

  def __real = @__real
  def __imaginary = @__imaginary
  def __with(real, imaginary) = Primitive.allocate(Primitive.class_of(self)).__describe(real, imaginary)

  def __only_real(target)
    Complexes.exact_zero?(@__imaginary) ? @__real : raise(RangeError, "can't convert #{self} into #{target}")
  end

  def __format(opening, closing)
    part = @__imaginary
    negative = Primitive.float?(part) ? !part.nan? && Primitive.float_has_sign_bit(part) : Numbers.negative?(part)
    text = Primitive.string_copy_as(opening, Encodings::US_ASCII)
    text << yield(@__real) << (negative ? "-" : "+") << yield(part.abs)
    text << (text.end_with?("0", "1", "2", "3", "4", "5", "6", "7", "8", "9") ? "i" : "*i") << closing
  end

  I = Primitive.allocate(self).__describe(0, 1)

  private

  def marshal_dump = [@__real, @__imaginary]
end
