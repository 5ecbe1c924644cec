# autoload: Internal::DecimalErrorFunction

module Internal
  # BigMath.erf and erfc, good to about `digits` digits.
  module DecimalErrorFunction
    def self.erf(x, digits)
      return BigDecimal(0) if x.zero?
      return -erf(-x, digits) if x < 0

      large?(x, digits) ? BigDecimal(1).sub(tail(x, digits), digits) : series(x, digits)
    end

    def self.erfc(x, digits)
      return BigDecimal(1).sub(erf(x, digits), digits) if x < 1
      return tail(x, digits) if large?(x, digits)

      # The subtraction loses about x * x / log(10) digits.
      BigDecimal(1).sub(series(x, digits + x.ceil**2 / 2 + 2), digits)
    end

    # Whether the terms of `tail` fall below 10**-digits before they start to grow. The least is about exp(-x * x).
    def self.large?(x, digits) = x > Integer.sqrt(3 * digits) + 1

    # erfc, by its asymptotic series: 1 - 1 / (2x²) + 1 * 3 / (2x²)² - ...
    def self.tail(x, digits)
      return BigDecimal(0) if x.infinite? || x.exponent > 10

      ratio = (x * x * -2).mult(1, digits)
      sum(digits) { |term, index| term.mult(2 * index - 1, digits).div(ratio, digits) }
        .mult(bell(x, digits), digits).div(x, digits)
    end

    # erf, by a series whose terms are all positive: 1 + 2x² / 3 + (2x²)² / (3 * 5) + ...
    def self.series(x, digits)
      ratio = x.mult(x, digits) * 2
      sum(digits) { |term, index| term.mult(ratio, digits).div(2 * index + 1, digits) }
        .mult(bell(x, digits), digits).mult(x * 2, digits)
    end

    # exp(-x * x) / sqrt(pi)
    def self.bell(x, digits) = BigMath.exp(-x * x, digits).div(DecimalFunctions.pi(digits).sqrt(digits), digits)

    # The first term is 1, and the block gives each from the one before.
    def self.sum(digits)
      total = term = BigDecimal(1)
      index = 0
      total = total.add(term = yield(term, index += 1), digits) while term.exponent > total.exponent - digits
      total
    end
  end
end
