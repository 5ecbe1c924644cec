module Internal
  # The `coerce` protocol, for an operator whose operand is of another kind.
  module Coercion
    def self.operate(left, operator, right)
      left, right = pair(left, right) || raise(Errors.coercion(right, left))
      left.__send__(operator, right)
    end

    def self.compare(left, right)
      left, right = pair(left, right) || (return nil)
      left <=> right
    end

    def self.relate(left, operator, right)
      coerced = pair(left, right)
      result = coerced && coerced[0].__send__(operator, coerced[1])
      raise Errors.comparison(left, right) if result.nil?

      result
    end

    # Unlike `operate`, this fails with a TypeError where the coerced pair has no such operator.
    def self.bitwise(left, operator, right)
      first, second = pair(left, right) || raise(Errors.coercion(right, left))
      result = Convert.check_call(first, operator, second)
      raise Errors.coercion(right, left) if Primitive.undefined?(result) || result.nil?

      result
    end

    # nil if `right` has no `coerce`.
    def self.pair(left, right)
      pair = Convert.check_call(right, :coerce, left)
      return nil if Primitive.undefined?(pair)
      raise TypeError, "coerce must return [x, y]" unless Primitive.array?(pair) && Primitive.array_length(pair) == 2

      pair
    end
  end
end
