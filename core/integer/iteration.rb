class Integer
  def times
    return Enumerators.sized(self, :times) { self < 0 ? 0 : self } unless block_given?

    index = 0
    while index < self
      yield index
      index += 1
    end
    self
  end

  def upto(limit)
    return Enumerators.sized(self, :upto, limit) { Integers.count(self, limit, 1) } unless block_given?

    number = self
    until number > limit
      yield number
      number += 1
    end
    self
  end

  def downto(limit)
    return Enumerators.sized(self, :downto, limit) { Integers.count(self, limit, -1) } unless block_given?

    number = self
    until number < limit
      yield number
      number -= 1
    end
    self
  end
end

module Internal
  module Integers
    def self.count(first, limit, step)
      return 0 if step > 0 ? first > limit : first < limit

      NumericSteps.count(first, limit, step, false)
    end
  end
end
