module Internal
  # Small things that all the numeric classes need.
  module Numbers
    def self.divided_by_zero = ZeroDivisionError.new("divided by 0")

    def self.out_of_domain(function) = Math::DomainError.new("Numerical argument is out of domain - #{function}")

    def self.not_coercible(value, target)
      TypeError.new("#{Convert.class_name(value)} can't be coerced into #{Convert.class_name(target)}")
    end

    def self.to_float(number)
      return number if Primitive.float?(number)
      return Primitive.word_to_float(number) if Primitive.fixnum?(number) && Primitive.has_core_method(number, :to_f)

      Primitive.fixnum?(number) ? Convert.convert(number, Float, :to_f) : Convert.to_float(number)
    end

    def self.widen(integer)
      return Primitive.word_to_float(integer) if Primitive.fixnum?(integer)

      float = Primitive.integer_to_float(integer)
      Warnings.verbose("out of Float range") unless Primitive.float_is_finite(float)
      float
    end

    # Tested in an order that does not load Rational for other values.
    def self.rational?(value)
      !Primitive.integer?(value) && Primitive.kind_of?(value, Numeric) && Primitive.kind_of?(value, Rational)
    end

    # For `eql?`. CRuby compares representations, and all of a program's own classes have the same one.
    def self.same_kind?(number, other)
      return true if Primitive.same?(Primitive.class_of(number), Primitive.class_of(other))
      return false if Primitive.integer?(number) || Primitive.integer?(other) || Primitive.float?(other)
      return rational?(other) if rational?(number)

      Primitive.kind_of?(other, Numeric) && !Primitive.core_module?(Primitive.class_of(other))
    end

    # The Float for a Rational that is converted implicitly, or nil for any other value. Unlike `to_f`, this rounds the
    # numerator and the denominator before it divides, as CRuby does.
    def self.quotient_of_parts(value)
      return unless rational?(value) && Primitive.has_core_method(value, :to_f)

      widen(value.__numerator) / widen(value.__denominator)
    end

    def self.truncate(float)
      raise FloatDomainError, Primitive.float_to_string(float) unless Primitive.float_is_finite(float)

      Primitive.integer_from_float(float)
    end

    def self.positive?(number) = compare_with_zero(number, :>)
    def self.negative?(number) = compare_with_zero(number, :<)

    def self.compare_with_zero(number, operator)
      return operator == :> ? number > 0 : number < 0 if Primitive.integer?(number) || Primitive.float?(number)

      result = Convert.check_call(number, operator, 0)
      raise Errors.comparison(number, 0) if Primitive.undefined?(result)

      result ? true : false
    end

    # The remainder with the sign of the dividend, from `%`.
    def self.remainder(dividend, divisor)
      dividend, divisor = Coercion.pair(dividend, divisor) unless Primitive.kind_of?(divisor, Numeric)
      rest = dividend % divisor
      return rest if Compare.equal?(rest, 0)
      return rest unless (negative?(dividend) && positive?(divisor)) || (positive?(dividend) && negative?(divisor))

      Primitive.float?(divisor) && divisor.infinite? ? dividend : rest - divisor
    end
  end

  module Runtime
    def self.rational(numerator, denominator) = Rationals.reduced(numerator, denominator)
    def self.imaginary(number) = Complexes.make(0, number)
  end
end
