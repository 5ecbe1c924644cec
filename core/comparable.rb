module Comparable
  def <(other) = Compare.sign(self <=> other, self, other) < 0
  def <=(other) = Compare.sign(self <=> other, self, other) <= 0
  def >(other) = Compare.sign(self <=> other, self, other) > 0
  def >=(other) = Compare.sign(self <=> other, self, other) >= 0

  def ==(other)
    return true if Primitive.same?(self, other)

    # Kernel#<=> calls this method back.
    result = Recursion.guard(:==, self, other) { |recursive| recursive ? nil : self <=> other }
    !Primitive.nil?(result) && Compare.sign(result, self, other) == 0
  end

  def between?(min, max) = Compare.order(self, min) >= 0 && Compare.order(self, max) <= 0

  def clamp(min, max = undefined)
    if Primitive.undefined?(max)
      range = Ranges.from(min) || raise(Errors.wrong_type(min, "Range"))
      min = range.__begin
      max = range.__end
      raise ArgumentError, "cannot clamp with an exclusive range" if range.__exclusive && !Primitive.nil?(max)
    end
    if !Primitive.nil?(min) && !Primitive.nil?(max) && Compare.order(min, max) > 0
      raise ArgumentError, "min argument must be less than or equal to max argument"
    end

    unless Primitive.nil?(min)
      order = Compare.order(self, min)
      return self if order == 0
      return min if order < 0
    end
    Primitive.nil?(max) || Compare.order(self, max) <= 0 ? self : max
  end
end

module Internal
  # How the core compares values.
  module Compare
    # `a <=> b`. The core's own operators would ignore a redefinition in Integer, String and their like.
    def self.spaceship(a, b) = Primitive.leaf?(a) && !Primitive.has_core_method(a, :<=>) ? a.__send__(:<=>, b) : a <=> b

    # `pattern === item`, likewise.
    def self.match?(pattern, item)
      Primitive.truthy?(Primitive.leaf?(pattern) ? pattern.__send__(:===, item) : pattern === item)
    end

    # -1, 0 or 1.
    def self.order(a, b)
      return a <=> b if Primitive.fixnum?(a) && Primitive.fixnum?(b) && Primitive.has_core_method(a, :<=>)

      if Primitive.float?(a) && Primitive.float?(b) && Primitive.has_core_method(a, :<=>)
        return -1 if a < b
        return 1 if a > b
      end

      sign(spaceship(a, b), a, b)
    end

    # The meaning of what `<=>` or a sorting block returned for `a` and `b`.
    def self.sign(result, a, b)
      return result <=> 0 if Primitive.fixnum?(result)
      raise Errors.comparison(a, b) if Primitive.nil?(result)
      return 1 if result > 0

      result < 0 ? -1 : 0
    end

    def self.equal?(a, b)
      return true if Primitive.same?(a, b)

      Primitive.truthy?(Primitive.leaf?(a) && !Primitive.has_core_method(a, :==) ? a.__send__(:==, b) : a == b)
    end

    def self.same_key?(a, b)
      Primitive.same?(a, b) || ((Primitive.heap?(a) || Primitive.float?(a)) && Primitive.truthy?(a.eql?(b)))
    end
  end
end
