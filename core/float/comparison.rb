class Float
  def ==(other)
    return Primitive.float_equal(self, other) if Primitive.float?(other)
    return other == self ? true : false unless Primitive.integer?(other)

    !Primitive.float_is_nan(self) && Primitive.integer_compare_float(other, self) == 0
  end
  alias === ==

  def eql?(other) = Primitive.float?(other) && Primitive.float_equal(self, other)

  # Adding zero makes -0.0 hash as 0.0 does.
  def hash = Primitive.hash_code(self + 0.0)

  def <=>(other)
    if Primitive.float?(other)
      return -1 if self < other
      return 1 if self > other

      self == other ? 0 : nil
    elsif Primitive.integer?(other)
      Primitive.float_is_nan(self) ? nil : -Primitive.integer_compare_float(other, self)
    else
      Floats.compare_with_object(self, other)
    end
  end

  def <(other)
    return Primitive.float_less(self, other) if Primitive.float?(other)
    return Coercion.relate(self, :<, other) unless Primitive.integer?(other)

    !Primitive.float_is_nan(self) && 0 < Primitive.integer_compare_float(other, self)
  end

  def <=(other)
    return Primitive.float_less_or_equal(self, other) if Primitive.float?(other)
    return Coercion.relate(self, :<=, other) unless Primitive.integer?(other)

    !Primitive.float_is_nan(self) && 0 <= Primitive.integer_compare_float(other, self)
  end

  def >(other)
    return Primitive.float_greater(self, other) if Primitive.float?(other)
    return Coercion.relate(self, :>, other) unless Primitive.integer?(other)

    !Primitive.float_is_nan(self) && 0 > Primitive.integer_compare_float(other, self)
  end

  def >=(other)
    return Primitive.float_greater_or_equal(self, other) if Primitive.float?(other)
    return Coercion.relate(self, :>=, other) unless Primitive.integer?(other)

    !Primitive.float_is_nan(self) && 0 >= Primitive.integer_compare_float(other, self)
  end

  def zero? = self == 0.0
  def positive? = self > 0.0
  def negative? = self < 0.0
  def nan? = Primitive.float_is_nan(self)
  def finite? = Primitive.float_is_finite(self)

  def infinite?
    return nil unless Primitive.float_abs(self) == INFINITY

    self < 0.0 ? -1 : 1
  end
end

module Internal
  module Floats
    def self.compare_with_object(float, other)
      sign = float.infinite?
      other_infinite = sign ? Convert.check_call(other, :infinite?) : undefined
      return Coercion.compare(float, other) if Primitive.undefined?(other_infinite)
      return sign unless other_infinite

      (Compare.sign(other_infinite, float, other) < 0) == (sign < 0) ? 0 : sign
    end
  end
end
