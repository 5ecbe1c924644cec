# autoload: Internal::Library_bigdecimal

module Internal
  # Elementary functions in fixed point: an Integer stands for itself over 2**bits. Results are off by a few units.
  class FixedPoint
    attr_reader :one

    # Enough for this many decimal places.
    def initialize(places)
      @places = places
      # Halving an argument this often shortens its series, and costs as many bits.
      @halvings = Integer.sqrt(places) + 4
      @bits = places * 10 / 3 + 2 * @halvings + 32
      @one = 1 << @bits
    end

    def from(number)
      return 0 if number.exponent < -@places - 20

      scaled = number.__coefficient << @bits
      number.__scale >= 0 ? scaled * 10**number.__scale : scaled / 10**-number.__scale
    end

    def to_decimal(x, scale = 0) = Decimals.make(Rounding.divide(x * 10**@places, @one, :even), scale - @places)

    def times(x, y) = x * y >> @bits
    def over(x, y) = (x << @bits) / y
    def sqrt(x) = Integer.sqrt(x << @bits)

    def pi = @pi ||= 4 * atan(@one)
    def log_ten = @log_ten ||= log(10 * @one)

    def exp(x)
      x >>= @halvings
      sum = series(@one) { |term, index| times(term, x) / index }
      @halvings.times { sum = times(sum, sum) }
      sum
    end

    def log(x)
      @halvings.times { x = sqrt(x) }
      odd_series(over(x - @one, x + @one), 1) << @halvings + 1
    end

    def atan(x)
      @halvings.times { x = over(x, @one + sqrt(@one + times(x, x))) }
      odd_series(x, -1) << @halvings
    end

    def sin(x)
      x = (x + pi) % (2 * pi) - pi
      square = times(x, x)
      series(x) { |term, index| -times(term, square) / (2 * index * (2 * index + 1)) }
    end

    private

    # The block gives each term from the one before.
    def series(term)
      sum = index = 0
      while term.abs > 1
        sum += term
        term = yield(term, index += 1)
      end
      sum
    end

    # x + sign * x**3 / 3 + x**5 / 5 + ...
    def odd_series(x, sign)
      step = sign * times(x, x)
      series(x) { |_, index| (x = times(x, step)) / (2 * index + 1) }
    end
  end

  # The same functions of finite BigDecimals, good to at least `digits` significant digits but not yet rounded.
  module DecimalFunctions
    GUARD = 20
    UNSURE = 5
    # An exponent with more digits than this overflows.
    LONGEST_EXPONENT = 21

    def self.argument(value, digits)
      Decimals.operand(value, BigDecimal::NAN, digits) ||
        raise(ArgumentError, "#{Convert.inspect(value)} can't be coerced into BigDecimal")
    end

    def self.digits(value, function)
      digits = Convert.to_word(Convert.to_int(value))
      digits > 0 ? digits : raise(ArgumentError, "Zero or negative precision for #{function}")
    end

    def self.digits_or_zero(value, function)
      digits = Convert.to_word(Convert.to_int(value))
      digits >= 0 ? digits : raise(ArgumentError, "Negative precision for #{function}")
    end

    # Yields the digits to work with. The last of them are then rounded away, so that a result that is a short number,
    # like the logarithm of 1000, is that number under any rounding mode.
    def self.approximate(digits)
      DecimalSettings.by_default { Decimals.to_digits(yield(digits + GUARD + UNSURE), digits + GUARD) }
    end

    # Takes more places for as long as the result is too near zero to show its digits. It must not be zero itself.
    def self.evaluate(digits, whole_digits = 0)
      places = digits
      while true
        point = FixedPoint.new(places + whole_digits + 2)
        result = point.to_decimal(yield(point))
        return result if !result.zero? && result.exponent + places >= digits

        places = result.zero? ? 2 * places : digits - result.exponent + 1
      end
    end

    def self.exp(x, digits)
      return Decimals.out_of_range(1, x.sign) if x.exponent > LONGEST_EXPONENT

      point = FixedPoint.new(digits + LONGEST_EXPONENT)
      tens, rest = x.exponent > 0 ? point.from(x).divmod(point.log_ten) : [0, point.from(x)]
      point.to_decimal(point.exp(rest), tens)
    end

    def self.log(x, digits)
      return Decimals.make(0, 0) if x == 1

      tens = x.exponent.abs > 1 ? x.exponent : 0
      evaluate(digits, Primitive.integer_decimal_length(tens)) do |point|
        point.log(point.from(x._decimal_shift(-tens))) + (tens == 0 ? 0 : tens * point.log_ten)
      end
    end

    def self.pi(digits) = evaluate(digits, &:pi)

    def self.sin(x, digits) = x.zero? ? x : evaluate(digits, Bounds.max(x.exponent, 0)) { it.sin(it.from(x)) }
    def self.cos(x, digits) = evaluate(digits, Bounds.max(x.exponent, 0)) { it.sin(it.from(x) + it.pi / 2) }

    def self.atan(x, digits)
      return x if x.zero?
      return evaluate(digits) { |point| point.atan(point.from(x)) } if x.abs <= 1

      inverse = Decimals.divide(Decimals.make(1, 0), x, digits + GUARD)
      evaluate(digits) { |point| (x.sign <=> 0) * point.pi / 2 - point.atan(point.from(inverse)) }
    end
  end
end

module BigMath
  def log(x, digits)
    digits = DecimalFunctions.digits(digits, "log")
    raise Math::DomainError, "Complex argument for BigMath.log" if Primitive.kind_of?(x, Complex)

    x = DecimalFunctions.argument(x, digits)
    raise Math::DomainError, "Negative argument for log" if x < 0
    return Decimals.checked(x.zero? ? -BigDecimal::INFINITY : x) if x.__coefficient == 0

    Decimals.to_digits(DecimalFunctions.log(x, digits + DecimalFunctions::GUARD), digits)
  end

  def exp(x, digits)
    digits = DecimalFunctions.digits(digits, "exp")
    x = DecimalFunctions.argument(x, digits)
    return Decimals.checked(x < 0 ? Decimals.make(0, 0) : x) unless x.finite?

    Decimals.checked(Decimals.to_digits(DecimalFunctions.exp(x, digits + DecimalFunctions::GUARD), digits))
  end

  module_function :log, :exp
end
