class Array
  def sort(&block) = Sorting.sort(__copy, &block)

  def sort!(&block)
    Primitive.check_frozen(self)
    return self if Primitive.array_length(self) <= 1 || (!block_given? && Primitive.array_sort(self))

    __replace(Sorting.sort(__copy, &block))
  end

  def sort_by!(&block)
    return __enumerator(:sort_by!) unless block_given?

    Primitive.check_frozen(self)
    return self if Primitive.array_length(self) <= 1

    __replace(Primitive.has_core_method(self, :sort_by) ? Sorting.sort_by(self, &block) : __send__(:sort_by, &block))
  end

  def max(count = nil, &block) = Primitive.nil?(count) ? __extreme(1, &block) : __leading(count, 1, &block)
  def min(count = nil, &block) = Primitive.nil?(count) ? __extreme(-1, &block) : __leading(count, -1, &block)

  def minmax
    return super if block_given?

    greatest = __extreme(1)
    [__extreme(-1), greatest]
  end

  def __leading(count, side, &block)
    best = Primitive.fixnum?(count) && !block_given? ? Primitive.array_try_leading(self, count, side) : undefined
    Primitive.undefined?(best) ? Shortlist.leading(self, count, side, &block) : best
  end

  # The first of the greatest items if `side` is 1, and of the least if it is -1.
  def __extreme(side)
    if Primitive.array_length(self) > 4 && !block_given?
      best = Primitive.array_try_extreme(self, side)
      return best unless Primitive.undefined?(best)
    end
    return if Primitive.array_length(self) == 0

    best = Primitive.array_get(self, 0)
    index = 1
    while index < Primitive.array_length(self)
      item = Primitive.array_get(self, index)
      best = item if block_given? ? Compare.sign(yield(item, best), item, best) == side : Compare.order(best, item) == -side
      index += 1
    end
    best
  end
end
