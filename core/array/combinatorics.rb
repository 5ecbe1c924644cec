class Array
  def combination(count, &block)
    size = Convert.to_long(count)
    unless block_given?
      return Enumerators.sized(self, :combination, count) { Tuples.binomial(Primitive.array_length(self), size) }
    end

    Tuples.each_ascending(Primitive.array_share(self, 0, Primitive.array_length(self)), size, 1, &block)
    self
  end

  def repeated_combination(count, &block)
    size = Convert.to_long(count)
    unless block_given?
      return Enumerators.sized(self, :repeated_combination, count) do
        size == 0 ? 1 : Tuples.binomial(Primitive.array_length(self) + size - 1, size)
      end
    end

    Tuples.each_ascending(__copy, size, 0, &block)
    self
  end

  def permutation(size = undefined, &block)
    unless block_given?
      return Enumerators.optional(self, :permutation, size) do
        Tuples.arrangements(Primitive.array_length(self), Items.optional_count(size) || Primitive.array_length(self))
      end
    end

    size = Items.optional_count(size) || Primitive.array_length(self)
    Tuples.each_permutation(__copy, size, &block)
    self
  end

  def repeated_permutation(size, &block)
    unless block_given?
      return Enumerators.sized(self, :repeated_permutation, size) do
        (length = Convert.to_long(size)) < 0 ? 0 : Primitive.array_length(self)**length
      end
    end

    size = Convert.to_long(size)
    Tuples.each_product(Array.new(size, __copy), &block) if size >= 0
    self
  end

  def product(*others, &block)
    lists = [__copy]
    others.__each_element { |other| lists << Convert.to_ary(other).__copy }
    if block_given?
      Tuples.each_product(lists, &block)
      return self
    end

    total = 1
    lists.__each_element { |list| total *= list.size }
    raise RangeError, "too big to product" if total > Arrays::SIZE_LIMIT

    result = Arrays.with_capacity(total)
    Tuples.each_product(lists) { |tuple| result << tuple }
    result
  end
end

module Internal
  # Yields tuples of items, in the lexical order of their indexes.
  module Tuples
    # Each index exceeds the one before it by `gap` at least.
    def self.each_ascending(items, size, gap)
      return if size < 0 || (size > 0 && (size - 1) * gap >= items.size)

      indexes = Array.new(size) { |place| place * gap }
      while true
        yield Primitive.array_pick(items, indexes, size)
        place = size - 1
        place -= 1 while place >= 0 && indexes[place] == items.size - 1 - (size - 1 - place) * gap
        return if place < 0

        indexes[place] += 1
        indexes[place] = indexes[place - 1] + gap while (place += 1) < size
      end
    end

    def self.each_permutation(items, size)
      return if size < 0 || size > items.size

      indexes = Array.new(items.size) { |index| index }
      begin
        yield Primitive.array_pick(items, indexes, size)
      end while advance_permutation(indexes, size)
    end

    # The indexes after the first `size` are the unused ones, in ascending order.
    def self.advance_permutation(indexes, size)
      Primitive.array_reverse_from(indexes, size)
      last = indexes.size - 1
      place = last - 1
      place -= 1 while place >= 0 && indexes[place] > indexes[place + 1]
      return false if place < 0

      last -= 1 while indexes[last] < indexes[place]
      indexes[place], indexes[last] = indexes[last], indexes[place]
      Primitive.array_reverse_from(indexes, place + 1)
      true
    end

    def self.each_product(lists)
      return if lists.__index_where(true) { |list| list.empty? } >= 0

      size = lists.size
      indexes = Array.new(size, 0)
      while true
        tuple = Primitive.array_new(size)
        place = -1
        tuple << lists[place][indexes[place]] while (place += 1) < size
        yield tuple
        indexes[place] = 0 while (place -= 1) >= 0 && (indexes[place] += 1) == lists[place].size
        return if place < 0
      end
    end

    def self.arrangements(count, size)
      return 0 if size < 0 || size > count

      result = 1
      result *= count - size while (size -= 1) >= 0
      result
    end

    def self.binomial(count, size)
      return 0 if size < 0 || size > count

      size = count - size if count - size < size
      arrangements(count, size) / arrangements(size, size)
    end
  end
end
