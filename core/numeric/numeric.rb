class Numeric
  include Comparable

  def singleton_method_added(name)
    singleton_class.remove_method(name)
    raise TypeError, "can't define singleton method \"#{name}\" for #{Convert.class_name(self)}"
  end

  def coerce(other)
    return [other, self] if Primitive.same?(Primitive.dispatch_class(self), Primitive.dispatch_class(other))

    converted = Numbers.float(self)
    [Numbers.float(other), converted]
  end

  def clone(freeze: true) = Copying.clone_special(self, freeze)
  def dup = self
  def +@ = self

  def -@
    zero, number = Coercion.pair(0, self)
    zero - number
  end

  def <=>(other) = Compare.equal?(self, other) ? 0 : nil

  def eql?(other) = Numbers.same_kind?(self, other) && Compare.equal?(self, other)

  def integer? = false
  def real? = true
  def finite? = true
  def infinite? = nil
  def zero? = Compare.equal?(self, 0)
  def nonzero? = zero? ? nil : self
  def positive? = Numbers.positive?(self)
  def negative? = Numbers.negative?(self)

  def abs = Numbers.negative?(self) ? -self : self
  alias magnitude abs

  def div(other)
    raise Numbers.divided_by_zero if Compare.equal?(0, other)

    (self / other).floor
  end

  def fdiv(other) = Numbers.float(self) / other

  def quo(other)
    return fdiv(other) if Primitive.float?(other)

    Convert.convert(self, Rational, :to_r) / other
  end

  def %(other) = self - other * div(other)
  alias modulo %

  def divmod(other)
    raise Numbers.divided_by_zero if Compare.equal?(0, other)

    [(self / other).floor, self % other]
  end

  def remainder(other) = Numbers.remainder(self, other)

  def to_int = to_i
  def floor(...) = Numbers.float(self).floor(...)
  def ceil(...) = Numbers.float(self).ceil(...)
  def round(...) = Numbers.float(self).round(...)
  def truncate(...) = Numbers.float(self).truncate(...)

  def numerator = to_r.numerator
  def denominator = to_r.denominator

  def to_c = Complexes.make(self, 0)
  def i = Complexes.make(0, self)
  def real = self
  def abs2 = self * self
  def polar = [abs, arg]

  def imaginary = 0
  alias imag imaginary

  def arg = Numbers.negative?(self) ? Math::PI : 0
  alias angle arg
  alias phase arg

  def rectangular = [self, 0]
  alias rect rectangular

  def conjugate = self
  alias conj conjugate
end
