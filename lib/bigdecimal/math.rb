# autoload: Internal::Library_bigdecimal__math

module BigMath
  module_function

  def PI(digits) = DecimalMath.compute(1, digits, "PI") { |_, more| DecimalFunctions.pi(more) }
  def E(digits) = BigMath.exp(1, DecimalFunctions.digits(digits, "E"))

  def sqrt(x, digits)
    digits = DecimalFunctions.digits(digits, "sqrt")
    DecimalFunctions.argument(x, digits).sqrt(digits)
  end

  def cbrt(x, digits)
    DecimalMath.compute(x, digits, "cbrt") do |number, more|
      next number if number.__coefficient == 0

      number.abs.power(BigDecimal(1).div(3, more + 20), more) * (number.sign <=> 0)
    end
  end

  def hypot(x, y, digits)
    DecimalMath.compute(x, digits, "hypot") do |number, more|
      other = DecimalFunctions.argument(y, Convert.to_int(digits))
      other.nan? ? other : number.mult(number, more).add(other.mult(other, more), more).sqrt(more)
    end
  end

  def sin(x, digits) = DecimalMath.periodic(x, digits, "sin") { |number, more| DecimalFunctions.sin(number, more) }
  def cos(x, digits) = DecimalMath.periodic(x, digits, "cos") { |number, more| DecimalFunctions.cos(number, more) }

  def tan(x, digits)
    DecimalMath.periodic(x, digits, "tan") do |number, more|
      DecimalFunctions.sin(number, more).div(DecimalFunctions.cos(number, more), more)
    end
  end

  def asin(x, digits)
    DecimalMath.compute(x, digits, "asin", -1..1) do |sine, more|
      DecimalMath.angle(sine, DecimalMath.leg(sine, more), more)
    end
  end

  def acos(x, digits)
    DecimalMath.compute(x, digits, "acos", -1..1) do |cosine, more|
      DecimalMath.angle(DecimalMath.leg(cosine, more), cosine, more)
    end
  end

  def atan(x, digits) = DecimalMath.compute(x, digits, "atan") { |y, more| DecimalMath.angle(y, BigDecimal(1), more) }

  def atan2(y, x, digits)
    across = DecimalFunctions.argument(x, DecimalFunctions.digits(digits, "atan2"))
    DecimalMath.compute(y, digits, "atan2") { |up, more| DecimalMath.angle(up, across, more) }
  end

  def sinh(x, digits)
    DecimalMath.compute(x, digits, "sinh") do |number, more|
      DecimalMath.expm1(number, more).sub(DecimalMath.expm1(-number, more), more).div(2, more)
    end
  end

  def cosh(x, digits)
    DecimalMath.compute(x, digits, "cosh") do |number, more|
      BigMath.exp(number, more).add(BigMath.exp(-number, more), more).div(2, more)
    end
  end

  def tanh(x, digits)
    DecimalMath.compute(x, digits, "tanh") do |number, more|
      shrunk = DecimalMath.expm1(number.abs.mult(-2, more), more)
      shrunk.div(shrunk.add(2, more), more).abs * (number.sign <=> 0)
    end
  end

  def asinh(x, digits)
    DecimalMath.compute(x, digits, "asinh") do |number, more|
      next number if number.__coefficient == 0

      square = number.mult(number, more)
      excess = square.div(square.add(1, more).sqrt(more).add(1, more), more)
      DecimalMath.log1p(excess.add(number.abs, more), more) * (number.sign <=> 0)
    end
  end

  def acosh(x, digits)
    DecimalMath.compute(x, digits, "acosh", 1..) do |number, more|
      excess = number.sub(1, more)
      DecimalMath.log1p(excess.add(excess.mult(number.add(1, more), more).sqrt(more), more), more)
    end
  end

  def atanh(x, digits)
    DecimalMath.compute(x, digits, "atanh", -1..1) do |number, more|
      DecimalMath.log1p(number, more).sub(DecimalMath.log1p(-number, more), more).div(2, more)
    end
  end

  def log2(x, digits) = DecimalMath.logarithm(x, 2, digits, "log2")
  def log10(x, digits) = DecimalMath.logarithm(x, 10, digits, "log10")
  def log1p(x, digits) = DecimalMath.compute(x, digits, "log1p", -1..) { |y, more| DecimalMath.log1p(y, more) }
  def expm1(x, digits) = DecimalMath.compute(x, digits, "expm1") { |y, more| DecimalMath.expm1(y, more) }

  def erf(x, digits) = DecimalMath.compute(x, digits, "erf") { |y, more| DecimalErrorFunction.erf(y, more) }
  def erfc(x, digits) = DecimalMath.compute(x, digits, "erfc") { |y, more| DecimalErrorFunction.erfc(y, more) }
  def gamma(x, digits) = DecimalMath.compute(x, digits, "gamma") { |y, more| DecimalGamma.gamma(y, more) }

  def lgamma(x, digits)
    sign = 1
    logarithm = DecimalMath.compute(x, digits, "lgamma") do |number, more|
      return [BigDecimal::INFINITY, 1] if DecimalGamma.pole?(number)

      sign = DecimalGamma.sign(number)
      DecimalGamma.logarithm(number, more)
    end
    [logarithm, sign]
  end

  def frexp(x)
    x = DecimalFunctions.argument(x, 0)
    return [x, 0] unless x.finite?

    [x._decimal_shift(-x.exponent), x.exponent]
  end

  def ldexp(x, exponent)
    x = DecimalFunctions.argument(x, 0)
    x.finite? ? x._decimal_shift(exponent) : x
  end
end

module Internal
  module DecimalMath
    # Only these give a negative zero, in the gem.
    ODD_AT_ZERO = %w[sin tan asin atan]

    # Yields the argument and the digits to work with.
    def self.compute(x, digits, function, domain = nil)
      digits = DecimalFunctions.digits(digits, function)
      x = DecimalFunctions.argument(x, digits)
      raise Errors.comparison(x, x) if x.nan? && function.end_with?("gamma")
      return Decimals.checked(x) if x.nan?
      raise Math::DomainError, "Out of domain argument for #{function}" unless domain.nil? || domain.cover?(x)

      result = DecimalFunctions.approximate(digits) { |more| yield x, more }
      return result.abs if result.zero? && !ODD_AT_ZERO.include?(function)

      Decimals.checked(Decimals.to_digits(result, digits))
    end

    def self.periodic(x, digits, function)
      compute(x, digits, function) { |number, more| number.infinite? ? BigDecimal::NAN : yield(number, more) }
    end

    def self.logarithm(x, base, digits, function)
      compute(x, digits, function) { |number, more| BigMath.log(number, more).div(BigMath.log(base, more), more) }
    end

    # The other side of a right triangle whose hypotenuse is 1.
    def self.leg(side, digits) = BigDecimal(1).sub(side, digits).mult(side.add(1, digits), digits).sqrt(digits)

    def self.angle(y, x, digits)
      return x if x.nan?
      return y if y.zero? && x.sign > 0

      half_turn = DecimalFunctions.pi(digits) * (y.sign <=> 0)
      return half_turn if y.zero?

      y, x = BigDecimal(y.infinite? || 0), BigDecimal(x.infinite? || 0) if y.infinite? || x.infinite?
      return half_turn.div(2, digits) if x.zero?

      slope = DecimalFunctions.atan(y.div(x, digits), digits)
      x > 0 ? slope : slope.add(half_turn, digits)
    end

    # Near zero these two are the argument itself, and not far off they need its leading zeros in digits.
    def self.expm1(x, digits)
      return x if x.zero? || x.exponent < -digits

      BigMath.exp(x, digits - Bounds.min(x.exponent, 0)).sub(1, digits)
    end

    def self.log1p(x, digits)
      return x if x.zero? || x.exponent < -digits

      BigMath.log(x.add(1, digits - Bounds.min(x.exponent, 0)), digits)
    end
  end
end
