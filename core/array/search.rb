class Array
  def include?(value) = __index_of(value, 0) >= 0

  # -1 if it is missing from `index` on.
  def __index_of(value, index)
    index = Primitive.array_skip_unequal(self, value, index)
    while index < Primitive.array_length(self)
      return index if Compare.equal?(Primitive.array_get(self, index), value)

      index += 1
    end
    -1
  end

  # The first index at which the block's truth is `wanted`, or -1.
  def __index_where(wanted)
    index = 0
    while index < Primitive.array_length(self)
      return index if Primitive.truthy?(yield(Primitive.array_get(self, index))) == wanted

      index += 1
    end
    -1
  end

  def index(value = undefined, &block)
    if Primitive.undefined?(value)
      return Enumerators.unsized(self, :index) unless block_given?

      index = __index_where(true, &block)
    else
      Items.warn_unused_block if block_given?
      index = __index_of(value, 0)
    end
    index if index >= 0
  end
  alias __index index

  def find_index(value = undefined, &block)
    block_given? || !Primitive.undefined?(value) ? __index(value, &block) : Enumerators.unsized(self, :find_index)
  end
  Primitive.mark_as_same_method(self, :find_index, :index)

  def rindex(value = undefined)
    return Enumerators.unsized(self, :rindex) if Primitive.undefined?(value) && !block_given?

    Items.warn_unused_block if block_given? && !Primitive.undefined?(value)
    index = Primitive.array_length(self)
    while (index = __index_before(index)) >= 0
      item = Primitive.array_get(self, index)
      return index if Primitive.undefined?(value) ? yield(item) : Compare.equal?(item, value)
    end
  end

  def find(if_none = undefined)
    return Enumerators.optional(self, :find, if_none) unless block_given?

    index = 0
    while index < Primitive.array_length(self)
      item = Primitive.array_get(self, index)
      return item if yield item

      index += 1
    end
    Items.not_found(if_none)
  end
  alias __find find

  def detect(if_none = undefined, &block)
    block_given? ? __find(if_none, &block) : Enumerators.optional(self, :detect, if_none)
  end
  Primitive.mark_as_same_method(self, :detect, :find)

  def rfind(if_none = undefined)
    return Enumerators.optional(self, :rfind, if_none) unless block_given?

    index = Primitive.array_length(self)
    while (index = __index_before(index)) >= 0
      item = Primitive.array_get(self, index)
      return item if yield item
    end
    Items.not_found(if_none)
  end

  def any?(pattern = undefined, &block) = __meets?(true, pattern, &block)
  def all?(pattern = undefined, &block) = !__meets?(false, pattern, &block)
  def none?(pattern = undefined, &block) = !__meets?(true, pattern, &block)

  # Whether the test of `any?` and its like gives `wanted` for some item.
  def __meets?(wanted, pattern, &block)
    if !Primitive.undefined?(pattern)
      Items.warn_unused_block if block_given? && !Primitive.array_is_empty(self)
      __index_where(wanted) { |item| Compare.match?(pattern, item) } >= 0
    elsif block_given?
      __index_where(wanted, &block) >= 0
    else
      __index_where(wanted) { |item| item } >= 0
    end
  end

  def one?(pattern = undefined)
    Items.warn_unused_block if block_given? && !Primitive.undefined?(pattern)
    count = 0
    __index_where(true) do |item|
      item = Compare.match?(pattern, item) unless Primitive.undefined?(pattern)
      item = yield item if block_given? && Primitive.undefined?(pattern)
      item && (count += 1) > 1
    end
    count == 1
  end

  def count(value = undefined)
    count = 0
    index = -1
    if !Primitive.undefined?(value)
      Items.warn_unused_block if block_given?
      count += 1 while (index = __index_of(value, index + 1)) >= 0
    elsif block_given?
      (count += 1 if yield Primitive.array_get(self, index)) while (index += 1) < Primitive.array_length(self)
    else
      count = Primitive.array_length(self)
    end
    count
  end

  def assoc(key) = __entry_with(0, key)
  def rassoc(value) = __entry_with(1, value)

  def __entry_with(position, value)
    __each_element do |item|
      entry = Convert.try_ary(item)
      next unless entry && Primitive.array_length(entry) > position
      return entry if Compare.equal?(Primitive.array_get(entry, position), value)
    end
    nil
  end

  def bsearch(&block)
    return Enumerators.unsized(self, :bsearch) unless block_given?

    index = __bisect(&block)
    Primitive.array_at(self, index) if index
  end

  def bsearch_index(&block) = block_given? ? __bisect(&block) : Enumerators.unsized(self, :bsearch_index)

  def __bisect
    low = 0
    high = Primitive.array_length(self)
    satisfied = false
    while low < high
      middle = (low + high) >> 1
      answer = yield Primitive.array_at(self, middle)
      satisfied = true if Primitive.same?(answer, true)
      side = Bisection.direction(answer)
      return middle if side == 0

      side < 0 ? high = middle : low = middle + 1
    end
    low if satisfied
  end
end
