module Enumerable
  def find(if_none = undefined, &block)
    return Enumerators.optional(self, :find, if_none) unless block_given?
    return Spreading.call(self, :find, block, Primitive.undefined?(if_none) ? nil : if_none) if __spreads?(block)
    return __find_pair(if_none, &block) if Primitive.hash?(self) && Items.lambda?(block) && Items.needs_several?(block)

    __each_item { |item| return item if yield item }
    Items.not_found(if_none)
  end
  alias __find_item find

  def detect(if_none = undefined, &block)
    block_given? ? __find_item(if_none, &block) : Enumerators.optional(self, :detect, if_none)
  end
  Primitive.mark_as_same_method(self, :detect, :find)

  def __find_pair(if_none)
    each { |key, value| return [key, value] if yield key, value }
    Items.not_found(if_none)
  end

  def include?(value)
    __each_item { |item| return true if Compare.equal?(item, value) }
    false
  end
  alias member? include?

  def first(count = undefined)
    return __take(count) unless Primitive.undefined?(count)

    __each_item { |item| return item }
    nil
  end

  def find_index(value = undefined)
    index = 0
    if !Primitive.undefined?(value)
      Items.warn_unused_block if block_given?
      __each_item { |item| Compare.equal?(item, value) ? (return index) : index += 1 }
    elsif !block_given?
      return Enumerators.unsized(self, :find_index)
    elsif __plain_each?
      each { |item| yield(item) ? (return index) : index += 1 }
    else
      each do |*values|
        yield(*values) ? (return index) : index += 1
        nil
      end
    end
    nil
  end

  def count(value = undefined)
    count = 0
    if !Primitive.undefined?(value)
      Items.warn_unused_block if block_given?
      __each_item { |item| count += 1 if Compare.equal?(item, value) }
    elsif __plain_each?
      each { |item| count += 1 if !block_given? || yield(item) }
    else
      each do |*values|
        count += 1 if !block_given? || yield(*values)
        nil
      end
    end
    count
  end

  def any?(pattern = undefined, &block) = __tests_giving(true, 1, pattern, &block) == 1
  def all?(pattern = undefined, &block) = __tests_giving(false, 1, pattern, &block) == 0
  def none?(pattern = undefined, &block) = __tests_giving(true, 1, pattern, &block) == 0
  def one?(pattern = undefined, &block) = __tests_giving(true, 2, pattern, &block) == 1

  # For how many items the test of `any?` and its like gives `wanted`. It stops at `limit`.
  def __tests_giving(wanted, limit, pattern)
    count = 0
    if !Primitive.undefined?(pattern)
      Items.warn_unused_block if block_given?
      holder = PatternTests.holder(pattern)
      __each_item { |item| break if PatternTests.match?(pattern, item, holder) == wanted && (count += 1) == limit }
    elsif !block_given?
      __each_item { |item| break if Primitive.truthy?(item) == wanted && (count += 1) == limit }
    elsif __plain_each?
      each { |item| break if Primitive.truthy?(yield(item)) == wanted && (count += 1) == limit }
    else
      each { |*values| break if Primitive.truthy?(yield(*values)) == wanted && (count += 1) == limit }
    end
    count
  end
end
