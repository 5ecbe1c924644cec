# These give their blocks the values as `each` yielded them, unpacked.
module Enumerable
  def map(&block)
    return __enumerator_with_size(:map) unless block_given?

    result = []
    if Primitive.strict_block?(block) && Items.needs_several?(block)
      each(&lambda do |*values|
        result << yield(*values)
        nil
      end)
    elsif __plain_each?
      each { |item| result << yield(item) }
    else
      each do |*values|
        result << yield(*values)
        nil
      end
    end
    result
  end
  alias __map_items map

  def collect(&block) = block_given? ? __map_items(&block) : __enumerator_with_size(:collect)
  Primitive.mark_as_same_method(self, :collect, :map)

  def flat_map
    return __enumerator_with_size(:flat_map) unless block_given?

    result = []
    if __plain_each?
      each { |item| Arrays.append_flat(result, yield(item)) }
    else
      each { |*values| Arrays.append_flat(result, yield(*values)) }
    end
    result
  end
  alias __flat_map flat_map

  def collect_concat(&block) = block_given? ? __flat_map(&block) : __enumerator_with_size(:collect_concat)
  Primitive.mark_as_same_method(self, :collect_concat, :flat_map)

  def filter_map
    return __enumerator_with_size(:filter_map) unless block_given?

    result = []
    if __plain_each?
      each { |item| (mapped = yield item) && result << mapped }
    else
      each do |*values|
        (mapped = yield(*values)) && result << mapped
        nil
      end
    end
    result
  end

  def to_h(*arguments)
    result = {}
    if !block_given?
      __each_item_with(arguments) { |item| Items.store_pair(result, item) }
    elsif arguments.empty? && __plain_each?
      each { |item| Items.store_pair(result, yield(item)) }
    else
      each(*arguments) do |*values|
        Items.store_pair(result, yield(*values))
        nil
      end
    end
    result
  end

  def take_while
    return Enumerators.unsized(self, :take_while) unless block_given?

    result = []
    if __plain_each?
      each { |item| yield(item) ? result << item : break }
    else
      each do |*values|
        yield(*values) ? result << Items.pack(values) : break
        nil
      end
    end
    result
  end

  def uniq
    seen = {}
    result = []
    each do |*values|
      item = Items.pack(values)
      seen.__note(block_given? ? yield(*values) : item)
      result << item if seen.size > result.size
      nil
    end
    result
  end
end

module Internal
  module Arrays
    def self.append_flat(array, value)
      items = Convert.try_ary(value)
      items ? Primitive.array_append(array, items, 0, Primitive.array_length(items)) : array << value
      nil
    end
  end
end
