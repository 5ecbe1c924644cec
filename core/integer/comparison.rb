class Integer
  def ==(other)
    return Primitive.integer_compare(self, other) == 0 if Primitive.integer?(other)
    return other == self ? true : false unless Primitive.float?(other)

    !Primitive.float_is_nan(other) && Primitive.integer_compare_float(self, other) == 0
  end
  alias === ==

  def <=>(other)
    return Primitive.integer_compare(self, other) if Primitive.integer?(other)
    return Coercion.compare(self, other) unless Primitive.float?(other)

    Primitive.float_is_nan(other) ? nil : Primitive.integer_compare_float(self, other)
  end

  def <(other)
    return Primitive.integer_compare(self, other) < 0 if Primitive.integer?(other)
    return Coercion.relate(self, :<, other) unless Primitive.float?(other)

    !Primitive.float_is_nan(other) && Primitive.integer_compare_float(self, other) < 0
  end

  def <=(other)
    return Primitive.integer_compare(self, other) <= 0 if Primitive.integer?(other)
    return Coercion.relate(self, :<=, other) unless Primitive.float?(other)

    !Primitive.float_is_nan(other) && Primitive.integer_compare_float(self, other) <= 0
  end

  def >(other)
    return Primitive.integer_compare(self, other) > 0 if Primitive.integer?(other)
    return Coercion.relate(self, :>, other) unless Primitive.float?(other)

    !Primitive.float_is_nan(other) && Primitive.integer_compare_float(self, other) > 0
  end

  def >=(other)
    return Primitive.integer_compare(self, other) >= 0 if Primitive.integer?(other)
    return Coercion.relate(self, :>=, other) unless Primitive.float?(other)

    !Primitive.float_is_nan(other) && Primitive.integer_compare_float(self, other) >= 0
  end

  def hash = Primitive.hash_code(self)
  def zero? = Primitive.same?(self, 0)
  def even? = (Primitive.fixnum?(self) ? self & 1 : Primitive.integer_bit(self, 0)) == 0
  def odd? = (Primitive.fixnum?(self) ? self & 1 : Primitive.integer_bit(self, 0)) == 1
  def integer? = true
end
