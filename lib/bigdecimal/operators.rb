# autoload: Internal::Library_bigdecimal

class BigDecimal < Numeric
  def +@ = self
  def -@ = Primitive.allocate(BigDecimal).__describe(-@__sign, -@__coefficient, @__scale)
  def abs = @__sign < 0 ? -self : self

  def +(other) = __add(other, 0)
  def -(other) = __subtract(other, 0)
  def *(other) = __multiply(other, 0)
  def /(other) = __divide(other, 0, :/)

  def add(other, digits) = __add(other, Decimals.precision(digits))
  def sub(other, digits) = __subtract(other, Decimals.precision(digits))
  def mult(other, digits) = __multiply(other, Decimals.precision(digits))
  def quo(other, digits = 0) = __divide(other, Decimals.precision(digits), :quo)

  def div(other, digits = nil)
    return __divide(other, Decimals.precision(digits), :div) unless digits.nil?

    Decimals.divmod(self, Decimals.operand(other, self) || (return Coercion.operate(self, :div, other)))[0].to_i
  end

  def divmod(other)
    divisor = Decimals.operand(other, self) || (return Coercion.operate(self, :divmod, other))
    quotient, rest = Decimals.divmod(self, divisor)
    [quotient.to_i, rest]
  end

  def %(other)
    divisor = Decimals.operand(other, self) || (return Coercion.operate(self, :%, other))
    Decimals.checked(Decimals.divmod(self, divisor)[1])
  end
  alias modulo %

  def remainder(other)
    divisor = Decimals.operand(other, self) || (return Coercion.operate(self, :remainder, other))
    Decimals.checked(Decimals.divmod(self, (divisor.sign < 0) == (@__sign < 0) ? divisor : -divisor)[1])
  end

  def **(other)
    raise TypeError, "wrong argument type NilClass" if other.nil?

    Decimals.operand(other, self) ? power(other) : other.coerce(self).inject(:**)
  end

  def power(other, digits = 0)
    digits = DecimalFunctions.digits_or_zero(digits, "power")
    other = DecimalFunctions.argument(other, digits == 0 ? __length : digits)
    Decimals.checked(DecimalPowers.power(self, other, digits))
  end

  def sqrt(digits)
    digits = DecimalFunctions.digits_or_zero(digits, "sqrt")
    raise FloatDomainError, "sqrt of 'NaN'(Not a Number)" if nan?
    raise FloatDomainError, "sqrt of negative value" if @__sign < SIGN_NEGATIVE_ZERO
    return Decimals.checked(self) if @__coefficient == 0

    DecimalPowers.sqrt(self, digits == 0 ? Decimals.at_most_limit(__length + Decimals::FLOAT_DIGITS) : digits)
  end

  def __add(other, digits)
    right = Decimals.operand(other, self, digits) || (return Coercion.operate(self, :+, other))
    Decimals.checked(Decimals.add(self, right, Decimals.limited(digits)), true)
  end

  def __subtract(other, digits)
    right = Decimals.operand(other, self, digits) || (return Coercion.operate(self, :-, other))
    Decimals.checked(Decimals.add(self, -right, Decimals.limited(digits)), true)
  end

  def __multiply(other, digits)
    right = Decimals.operand(other, self, digits) || (return Coercion.operate(self, :*, other))
    Decimals.checked(Decimals.multiply(self, right, Decimals.limited(digits)), true)
  end

  def __divide(other, digits, operator)
    right = Decimals.operand(other, self, digits) || (return Coercion.operate(self, operator, other))
    digits = Decimals.division_digits(self, right) if digits == 0
    Decimals.checked(Decimals.divide(self, right, digits))
  end
end
