module Internal
  # The `coerce` protocol, for an operator whose operand is of another kind.
  module Coercion
    def self.operate(left, operator, right)
      left, right = pair(left, right)
      left.__send__(operator, right)
    end

    def self.compare(left, right)
      left, right = optional_pair(left, right) || (return nil)
      left <=> right
    end

    def self.relate(left, operator, right)
      coerced = optional_pair(left, right)
      result = coerced && coerced[0].__send__(operator, coerced[1])
      raise Errors.comparison(left, right) if result.nil?

      result
    end

    # Unlike `operate`, this fails with a TypeError where the coerced pair has no such operator.
    def self.bitwise(left, operator, right)
      first, second = pair(left, right)
      result = Convert.check_call(first, operator, second)
      raise Errors.coercion(right, left) if Primitive.undefined?(result) || result.nil?

      result
    end

    def self.pair(left, right)
      pair = Convert.check_call(right, :coerce, left)
      Primitive.undefined?(pair) ? raise(Errors.coercion(right, left)) : checked(pair)
    end

    def self.optional_pair(left, right)
      pair = Convert.check_call(right, :coerce, left)
      Primitive.undefined?(pair) || pair.nil? ? nil : checked(pair)
    end

    def self.checked(pair)
      Primitive.array?(pair) && Primitive.array_length(pair) == 2 ? pair : raise(TypeError, "coerce must return [x, y]")
    end
  end
end
