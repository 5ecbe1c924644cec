# autoload: Internal::Library_bigdecimal

module Internal
  # BigDecimal#power and #sqrt. As elsewhere, 0 digits means as many as it takes, where that is finite.
  module DecimalPowers
    def self.sqrt(number, digits)
      shift = Bounds.max(2 * digits + 2 - number.__length, 0)
      shift += 1 if (number.__scale - shift).odd?
      square = number.__coefficient * 10**shift
      root = Integer.sqrt(square)
      Decimals.make_cut(root, root * root == square, 1, (number.__scale - shift) / 2, digits)
    end

    def self.power(base, exponent, digits)
      return BigDecimal::NAN if base.nan? || exponent.nan?
      return Decimals.make(1, 0) if exponent.zero?

      is_whole = exponent.finite? && exponent.__scale >= 0
      is_vanishing = base.infinite? && exponent.finite? && exponent < 0
      check_negative_base(base, exponent) if base < 0 && !is_whole && !is_vanishing
      return limit(base, exponent) if base.__coefficient == 0 || exponent.infinite?
      return odd?(exponent) ? -power(-base, exponent, digits) : power(-base, exponent, digits) if base < 0
      return base if base == 1

      is_exact = is_whole && Decimals.limited(digits) == 0
      digits = default_digits(base, exponent) if digits == 0
      return whole_power(base, exponent.__integer, is_exact ? 0 : digits) if is_whole && exponent.exponent < 20

      Decimals.to_digits(DecimalFunctions.approximate(digits) { |more| real_power(base, exponent, more) }, digits)
    end

    def self.default_digits(base, exponent)
      Decimals.at_most_limit([base.__length, exponent.__length, Decimals::FLOAT_DIGITS].max + Decimals::FLOAT_DIGITS)
    end

    def self.check_negative_base(base, exponent)
      raise Math::DomainError, "Computation results in complex number" if exponent.finite?
      return if (base.abs <=> 1) * exponent.sign < 0

      raise Math::DomainError, "Result undefined for negative base raised to infinite power"
    end

    def self.odd?(number) = number.__scale == 0 && number.__coefficient.odd?

    # With a zero or an infinity on one side.
    def self.limit(base, exponent)
      growth = (base.abs <=> 1) * exponent.sign
      return Decimals.make(1, 0) if growth == 0

      magnitude = growth > 0 ? BigDecimal::INFINITY : Decimals.make(0, 0)
      base.sign < 0 && odd?(exponent) && !(base.zero? && growth < 0) ? -magnitude : magnitude
    end

    def self.whole_power(base, count, digits)
      working = digits == 0 ? 0 : digits + Primitive.integer_decimal_length(count) + DecimalFunctions::GUARD
      product = repeated_product(base, count.abs, working)
      return Decimals.to_digits(product, digits) if count > 0

      digits = [product.precision, product.scale, Decimals::FLOAT_DIGITS].max + Decimals::FLOAT_DIGITS if digits == 0
      Decimals.divide(Decimals.make(1, 0), product, digits)
    end

    def self.repeated_product(base, count, digits)
      return Decimals.make(base.__coefficient**count, base.__scale * count) if digits == 0

      (count.bit_length - 2).downto(0).inject(base) do |product, bit|
        square = Decimals.multiply(product, product, digits)
        count[bit] == 1 ? Decimals.multiply(square, base, digits) : square
      end
    end

    # The logarithm's error grows with its size, which is under 20 digits unless the result overflows.
    def self.real_power(base, exponent, digits)
      DecimalFunctions.exp(Decimals.multiply(DecimalFunctions.log(base, digits + 20), exponent, digits + 20), digits)
    end
  end
end
