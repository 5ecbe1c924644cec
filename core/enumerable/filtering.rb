module Enumerable
  def select(&block)
    return __enumerator_with_size(:select) unless block_given?
    return Spreading.call(self, :select, block) if __spreads?(block)

    result = []
    __each_item { |item| result << item if yield item }
    result
  end
  alias __select_items select

  def filter(&block) = block_given? ? __select_items(&block) : __enumerator_with_size(:filter)
  Primitive.mark_as_same_method(self, :filter, :select)
  def find_all(&block) = block_given? ? __select_items(&block) : __enumerator_with_size(:find_all)
  Primitive.mark_as_same_method(self, :find_all, :select)

  def reject(&block)
    return __enumerator_with_size(:reject) unless block_given?
    return Spreading.call(self, :reject, block) if __spreads?(block)

    result = []
    __each_item { |item| result << item unless yield item }
    result
  end

  def compact
    result = []
    __each_item { |item| result << item unless Primitive.nil?(item) }
    result
  end

  def grep(pattern, &block) = __grep(pattern, true, &block)
  def grep_v(pattern, &block) = __grep(pattern, false, &block)

  def __grep(pattern, wanted, &block)
    return Spreading.call(self, :__grep, block, pattern, wanted) if __spreads?(block)

    result = []
    # Without a block, `$~` is left alone.
    holder = block_given? ? PatternTests.holder(pattern) : PatternTests.plain_regexp?(pattern) && nil
    __each_item do |item|
      result << (block_given? ? yield(item) : item) if PatternTests.match?(pattern, item, holder) == wanted
    end
    result
  end

  def take(count) = __take(count)

  def __take(count)
    count = Items.count_to("take", count)
    raise ArgumentError, "array size too big" if count > Arrays::SIZE_LIMIT

    result = []
    __each_item { |item| break if (result << item).size == count } if count > 0
    result
  end

  def drop(count)
    count = Items.count_to("drop", count)
    result = []
    __each_item { |item| count > 0 ? count -= 1 : result << item }
    result
  end

  def drop_while(&block)
    return Enumerators.unsized(self, :drop_while) unless block_given?
    return Spreading.call(self, :drop_while, block) if __spreads?(block)

    result = []
    __each_item { |item| result << item unless result.empty? && yield(item) }
    result
  end
end
