class Float
  def +(other)
    return Primitive.float_add(self, other) if Primitive.float?(other)
    return Primitive.float_add(self, Numbers.widen(other)) if Primitive.integer?(other)

    Coercion.operate(self, :+, other)
  end

  def -(other)
    return Primitive.float_subtract(self, other) if Primitive.float?(other)
    return Primitive.float_subtract(self, Numbers.widen(other)) if Primitive.integer?(other)

    Coercion.operate(self, :-, other)
  end

  def *(other)
    return Primitive.float_multiply(self, other) if Primitive.float?(other)
    return Primitive.float_multiply(self, Numbers.widen(other)) if Primitive.integer?(other)

    Coercion.operate(self, :*, other)
  end

  def /(other)
    return Primitive.float_divide(self, other) if Primitive.float?(other)
    return Primitive.float_divide(self, Numbers.widen(other)) if Primitive.integer?(other)

    Coercion.operate(self, :/, other)
  end

  def quo(other) = Primitive.has_core_method(self, :/) ? self / other : Floats.divide_as_redefined(self, other)
  alias fdiv quo

  def %(other)
    return Floats.modulo(self, other) if Primitive.float?(other)
    return Floats.modulo(self, Numbers.widen(other)) if Primitive.integer?(other)

    Coercion.operate(self, :%, other)
  end
  alias modulo %

  def divmod(other)
    return Floats.divmod(self, other) if Primitive.float?(other)
    return Floats.divmod(self, Numbers.widen(other)) if Primitive.integer?(other)

    Coercion.operate(self, :divmod, other)
  end

  def **(other)
    return Primitive.float_power(self, Numbers.widen(other)) if Primitive.integer?(other)
    return Floats.power(self, other) if Primitive.float?(other)

    Coercion.operate(self, :**, other)
  end

  def -@ = Primitive.float_negate(self)

  def abs = Primitive.float_abs(self)
  alias magnitude abs

  def next_float = Primitive.float_next_toward(self, INFINITY)
  def prev_float = Primitive.float_next_toward(self, -INFINITY)

  def arg
    return self if Primitive.float_is_nan(self)

    Primitive.float_has_sign_bit(self) ? Math::PI : 0
  end
  alias angle arg
  alias phase arg
end

module Internal
  module Floats
    # A program's own `/` may be `quo` itself, under an alias.
    def self.divide_as_redefined(dividend, divisor)
      Recursion.guard(:/, dividend, divisor) do |recursive|
        raise NameError.new("#{dividend}/#{divisor}", :/) if recursive

        dividend.__send__(:/, divisor)
      end
    end

    def self.modulo(dividend, divisor)
      raise Numbers.divided_by_zero if divisor == 0.0

      Primitive.float_modulo(dividend, divisor)
    end

    def self.divmod(dividend, divisor)
      raise Numbers.divided_by_zero if divisor == 0.0

      rest = Primitive.float_remainder(dividend, divisor)
      overflows = dividend.abs == Float::INFINITY && Primitive.float_is_finite(divisor)
      quotient = overflows ? dividend : (dividend - rest) / divisor
      if rest * divisor < 0.0
        rest += divisor
        quotient -= 1.0
      end
      [round(quotient), rest]
    end

    def self.power(base, exponent)
      return Primitive.float_power(base, exponent) unless base < 0.0 && exponent != Primitive.float_round(exponent)

      Complexes.from_half_turns(Primitive.float_power(-base, exponent), exponent)
    end
  end
end
