# autoload: Complex, Internal::Complexes
class Complex < Numeric
  def -@ = __with(-@__real, -@__imaginary)

  def +(other)
    if Primitive.kind_of?(other, Complex)
      __with(Complexes.sum(@__real, other.__real), Complexes.sum(@__imaginary, other.__imaginary))
    else
      Complexes.real?(other) ? __with(Complexes.sum(@__real, other), @__imaginary) : Coercion.operate(self, :+, other)
    end
  end

  def -(other)
    if Primitive.kind_of?(other, Complex)
      __with(Complexes.difference(@__real, other.__real), Complexes.difference(@__imaginary, other.__imaginary))
    elsif Complexes.real?(other)
      __with(Complexes.difference(@__real, other), @__imaginary)
    else
      Coercion.operate(self, :-, other)
    end
  end

  def *(other)
    return __times(other.__real, other.__imaginary) if Primitive.kind_of?(other, Complex)
    return Coercion.operate(self, :*, other) unless Complexes.real?(other)

    __with(Complexes.times(@__real, other), Complexes.times(@__imaginary, other))
  end

  def /(other) = __divide(other, :quo)
  alias quo /

  def fdiv(other) = __divide(other, :fdiv)

  def **(other)
    return __with(1, 0) if Primitive.kind_of?(other, Numeric) && Complexes.exact_zero?(other)

    other = other.numerator if Primitive.kind_of?(other, Rational) && other.denominator == 1
    other = other.__real if Complexes.exactly_real?(other)
    return __with(@__real, @__imaginary) if Primitive.same?(other, 1)
    return __complex_power(other.__real, other.__imaginary) if Primitive.kind_of?(other, Complex)

    (Primitive.integer?(other) && __integer_power(other)) || __real_power(other)
  end

  def __times(real, imaginary)
    if Primitive.float?(real) && Primitive.float?(imaginary) &&
       Primitive.float?(@__real) && Primitive.float?(@__imaginary) && Primitive.has_core_method(real, :*)
      across = @__real * real - @__imaginary * imaginary
      up = @__real * imaginary + @__imaginary * real
      return __with(across, up) unless Primitive.float_is_nan(across + up)
    end

    __with(Complexes.product(@__real, real) - Complexes.product(@__imaginary, imaginary),
           Complexes.sum(Complexes.product(@__real, imaginary), Complexes.product(@__imaginary, real)))
  end

  def __divide(other, operator)
    return __divide_by_parts(other.__real, other.__imaginary, operator) if Primitive.kind_of?(other, Complex)
    return Coercion.operate(self, operator, other) unless Complexes.real?(other)

    __scaled_down(@__real, @__imaginary, other, operator)
  end

  # Smith's method, which keeps the intermediate results from overflowing.
  def __divide_by_parts(real, imaginary, operator)
    if real.abs > imaginary.abs
      ratio = imaginary.__send__(operator, real)
      divisor = real * (1 + ratio * ratio)
      __scaled_down(Complexes.sum(@__real, @__imaginary * ratio), @__imaginary - @__real * ratio, divisor, operator)
    else
      ratio = real.__send__(operator, imaginary)
      divisor = imaginary * (1 + ratio * ratio)
      __scaled_down(Complexes.sum(@__real * ratio, @__imaginary), @__imaginary * ratio - @__real, divisor, operator)
    end
  end

  def __scaled_down(real, imaginary, divisor, operator)
    __with(Complexes.simplified(real.__send__(operator, divisor)),
           Complexes.simplified(imaginary.__send__(operator, divisor)))
  end

  def __complex_power(real, imaginary)
    logarithm = Math.log(abs)
    magnitude = Math.exp(real * logarithm - imaginary * arg)
    Complexes.polar(magnitude, arg * real + imaginary * logarithm, Primitive.class_of(self))
  end

  def __real_power(other)
    return Coercion.operate(self, :**, other) unless Complexes.real?(other)

    Warnings.warn("in a**b, b may be too big") if Primitive.bignum?(other)
    Complexes.polar(abs**other, arg * other, Primitive.class_of(self))
  end

  # nil if the exponent is a bignum and the number lies on neither an axis nor a diagonal.
  def __integer_power(exponent)
    return __octant_power(@__real, 0, exponent) if @__imaginary == 0
    return __octant_power(@__imaginary, 2, exponent) if @__real == 0
    return __octant_power(@__real, 1, exponent) if @__real == @__imaginary
    return __octant_power(@__imaginary, 3, exponent) if @__real == -@__imaginary
    return nil unless Primitive.fixnum?(exponent)

    exponent < 0 ? __inverse_power(-exponent) : __repeated_product(exponent)
  end

  # The inverse of an infinite number is zero, whose powers keep the sign of its imaginary part.
  def __inverse_power(count)
    inverse = __with(Rationals.make(1, 1), 0) / self
    inverse == 0 ? __with(inverse.__real**count, inverse.__imaginary) : inverse**count
  end

  def __squared = __with(@__real * @__real - @__imaginary * @__imaginary, 2 * @__real * @__imaginary)

  def __repeated_product(count)
    product = factor = self
    while (count -= 1) > 0
      while count.even?
        factor = factor.__squared
        count /= 2
      end
      product = product.__times(factor.__real, factor.__imaginary)
    end
    product
  end

  # The power of a number that lies on an axis or a diagonal. Its angle is `octant` times 45 degrees, and each part that
  # is not zero has the magnitude `size`.
  def __octant_power(size, octant, exponent)
    return __octant_power(-size, octant + 4, exponent) if size < 0

    power = octant.even? ? size**exponent : (2 * size * size)**(exponent / 2)
    power *= size if octant.odd? && exponent.odd?
    parts = [0 * (Primitive.float?(power) ? 0.0 : power), power, -power]
    octant = octant * exponent % 8
    __with(parts[Complexes::OCTANT_SIGNS[octant]], parts[Complexes::OCTANT_SIGNS[octant - 2]])
  end
end
