class Numeric
  def step(limit = undefined, step = undefined, by: undefined, to: undefined)
    return NumericSteps.enumerator(self, limit, step, by, to) unless block_given?

    limit = NumericSteps.limit(limit, to)
    step = NumericSteps.stride(step, by)
    if Primitive.fixnum?(self) && Primitive.fixnum?(limit) && Primitive.fixnum?(step)
      number = self
      while step > 0 ? number <= limit : number >= limit
        yield number
        number += step
      end
    elsif Primitive.fixnum?(self) && Primitive.fixnum?(step) && NumericSteps.endless?(limit, step)
      Steps.each_integer(self, nil, step, false) { |number| yield number }
    elsif Primitive.float?(self) || Primitive.float?(limit) || Primitive.float?(step) || Primitive.nil?(limit)
      NumericSteps.descending?(step) unless Primitive.float?(step) || Primitive.fixnum?(step)
      Steps.each_float(self, limit, step, false) { |number| yield number }
    else
      NumericSteps.each(self, limit, step) { |number| yield number }
    end
    self
  end
end

module Internal
  # The arguments and the rarer cases of Numeric#step.
  module NumericSteps
    def self.limit(positional, keyword)
      return Primitive.undefined?(positional) ? nil : positional if Primitive.undefined?(keyword)
      raise ArgumentError, "to is given twice" unless Primitive.undefined?(positional)

      keyword
    end

    def self.stride(positional, keyword)
      if Primitive.undefined?(positional)
        step = Primitive.undefined?(keyword) || keyword.nil? ? 1 : keyword
      else
        raise ArgumentError, "step is given twice" unless Primitive.undefined?(keyword)
        raise TypeError, "step must be numeric" if positional.nil?

        step = positional
      end
      raise ArgumentError, "step can't be 0" if step == 0

      step
    end

    def self.endless?(limit, step)
      Primitive.nil?(limit) || (Primitive.float?(limit) && limit == (step > 0 ? Float::INFINITY : -Float::INFINITY))
    end

    def self.descending?(step)
      is_positive = Primitive.kind_of?(step, Numeric) ? Numbers.positive?(step) : Convert.check_call(step, :>, 0)
      Primitive.undefined?(is_positive) ? raise(Errors.coercion(0, step)) : !is_positive
    end

    # An enumerator's size.
    def self.count(first, limit, step, exclusive)
      raise FloatDomainError, "NaN" if nan?(first) || nan?(limit) || nan?(step)

      Steps.count(first, limit, step, exclusive)
    end

    def self.nan?(number) = Primitive.float?(number) && Primitive.float_is_nan(number)

    def self.each(number, limit, step)
      descending = descending?(step)
      until descending ? number < limit : number > limit
        yield number
        number += step
      end
    end

    def self.enumerator(first, positional_limit, positional_step, by, to)
      limit = limit(positional_limit, to)
      step = stride(positional_step.nil? ? undefined : positional_step, by)
      if (limit.nil? || Primitive.kind_of?(limit, Numeric)) && Primitive.kind_of?(step, Numeric)
        arguments = []
        arguments << positional_limit unless Primitive.undefined?(positional_limit)
        arguments << positional_step unless Primitive.undefined?(positional_step)
        return Enumerators.arithmetic(first, :step, arguments, keywords(by, to), first, limit, step, false)
      end

      Enumerators.sized(first, :step, limit, step) do
        descending?(step)
        count(first, limit, step, false)
      end
    end

    def self.keywords(by, to)
      keywords = {}
      keywords[:by] = by unless Primitive.undefined?(by)
      keywords[:to] = to unless Primitive.undefined?(to)
      keywords.size == 0 ? nil : keywords
    end
  end
end
