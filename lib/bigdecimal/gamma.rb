# autoload: Internal::DecimalGamma

module Internal
  # BigMath.gamma and lgamma, good to about `digits` digits.
  module DecimalGamma
    def self.pole?(x) = x.finite? && x <= 0 && x.frac.zero?
    def self.sign(x) = x < 0 && x.finite? && x.floor.odd? ? -1 : 1
    def self.infinite_argument = FloatDomainError.new(Decimals.complaint(-BigDecimal::INFINITY))

    def self.gamma(x, digits)
      raise Numbers.out_of_domain("gamma") if pole?(x)
      raise infinite_argument if x.infinite?

      # The logarithm's whole part only moves the decimal point.
      more = digits + Bounds.max(x.exponent, 0) + 5
      BigMath.exp(rough_logarithm(x, more), digits) * sign(x)
    end

    # Of the absolute value. It takes more digits for as long as the result is too near zero to show enough.
    def self.logarithm(x, digits)
      raise infinite_argument if x.infinite?
      return BigDecimal(0) if x == 1 || x == 2

      more = digits + 10
      until !(result = rough_logarithm(x, more)).zero? && more + result.exponent >= digits + 10
        more = result.zero? ? 2 * more : digits + 15 - result.exponent
      end
      result
    end

    # Its terms have `digits` digits, and may cancel.
    def self.rough_logarithm(x, digits)
      return reflected(x, digits) if x < 0

      # gamma(x + 1) = x * gamma(x), and Stirling's series needs a large argument.
      product = BigDecimal(1)
      while x < digits
        product = product.mult(x, digits)
        x = x.add(1, digits + 10)
      end
      stirling(x, digits).sub(BigMath.log(product, digits), digits)
    end

    # gamma(x) * gamma(1 - x) = pi / sin(pi * x)
    def self.reflected(x, digits)
      pi = DecimalFunctions.pi(digits)
      sine = DecimalFunctions.sin(pi.mult((x - x.round).abs, digits), digits)
      BigMath.log(pi.div(sine, digits), digits).sub(rough_logarithm(1 - x, digits), digits)
    end

    def self.stirling(x, digits)
      sum = x.sub(0.5, digits).mult(BigMath.log(x, digits), digits).sub(x, digits)
      sum = sum.add(BigMath.log(DecimalFunctions.pi(digits) * 2, digits).div(2, digits), digits)
      square = x.mult(x, digits)
      power = x
      each_coefficient do |coefficient|
        term = BigDecimal(coefficient, digits).div(power, digits)
        return sum if term.exponent < sum.exponent - digits

        sum = sum.add(term, digits)
        power = power.mult(square, digits)
      end
    end

    # B(2k) / (2k * (2k - 1)) for k from 1, where B(n) is a Bernoulli number. They follow from the tangent numbers,
    # which end every other row of the triangle that sums its last row backwards.
    def self.each_coefficient
      row = [1]
      1.step do |k|
        (k == 1 ? 1 : 2).times do
          total = 0
          row = [0, *row.reverse.map { total += it }]
        end
        yield Rationals.reduced(k.odd? ? row.last : -row.last, (2 * k - 1) * 4**k * (4**k - 1))
      end
    end
  end
end
