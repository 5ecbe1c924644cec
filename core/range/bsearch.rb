class Range
  def bsearch(&block)
    first = @__begin
    last = @__end
    floating = Primitive.float?(first) || Primitive.float?(last)
    unless floating || __integers? || Primitive.integer?(Primitive.nil?(first) ? last : Primitive.nil?(last) && first)
      raise TypeError, "can't do binary search for #{Convert.class_name(first)}"
    end
    return Enumerators.unsized(self, :bsearch) unless block_given?
    return Bisection.floats(first, last, @__exclusive, &block) if floating
    return Bisection.upwards(first, &block) if Primitive.nil?(last)

    last += 1 unless @__exclusive
    Primitive.nil?(first) ? Bisection.downwards(last, &block) : Bisection.between(first - 1, last, &block)
  end
end

module Internal
  # Binary search. The block's answer is true or a number to find a minimum or any match; see `direction`.
  module Bisection
    # Zero if the answer is a hit, -1 if the search must go lower, and 1 if higher.
    def self.direction(answer)
      return 1 unless answer
      return -1 if Primitive.same?(answer, true)
      return Compare.order(answer, 0) if Ranges.numeric?(answer)

      raise TypeError, "wrong argument type #{Convert.class_name(answer)} (must be numeric, true, false or nil)"
    end

    # Both bounds are excluded.
    def self.between(low, high)
      found = nil
      while low + 1 < high
        sum = low + high
        middle = sum < 0 && high >= 0 ? -(-sum >> 1) : sum >> 1
        answer = yield middle
        found = middle if Primitive.same?(answer, true)
        side = direction(answer)
        return middle if side == 0

        side < 0 ? high = middle : low = middle
      end
      found
    end

    def self.upwards(first, &block)
      stride = 1
      while (side = direction(yield first + stride)) > 0
        first += stride
        stride *= 2
      end
      side == 0 ? first + stride : between(first - 1, first + stride + 1, &block)
    end

    def self.downwards(stop, &block)
      stride = 1
      while (side = direction(yield stop - 1 - stride)) < 0
        stop -= stride
        stride *= 2
      end
      side == 0 ? stop - 1 - stride : between(stop - 2 - stride, stop, &block)
    end

    # Searches the Floats by their positions among all Floats.
    def self.floats(first, last, exclusive)
      low = Primitive.float_position(Primitive.nil?(first) ? -Float::INFINITY : Convert.to_float(first))
      high = Primitive.float_position(Primitive.nil?(last) ? Float::INFINITY : Convert.to_float(last))
      found = between(low - 1, exclusive ? high : high + 1) { |position| yield float_at(position) }
      found && float_at(found)
    end

    def self.float_at(position) = Primitive.float_at_position(position >> 32, position & 0xffffffff)
  end
end
