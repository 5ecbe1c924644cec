# These give their blocks the values as `each` yielded them, unpacked.
module Enumerable
  def map(&block)
    return __enumerator(:map) unless block_given?

    result = []
    if !__plain_each?
      each do |*values|
        result << yield(*values)
        nil
      end
    elsif __takes_pairs?(block)
      each { |key, value| result << yield(key, value) }
    else
      each { |item| result << yield(item) }
    end
    result
  end
  alias collect map

  def __takes_pairs?(block) = Primitive.hash?(self) && Primitive.strict_block?(block) && Items.needs_several?(block)

  def flat_map
    return __enumerator(:flat_map) unless block_given?

    result = []
    if __plain_each?
      each { |item| Arrays.append_flat(result, yield(item)) }
    else
      each { |*values| Arrays.append_flat(result, yield(*values)) }
    end
    result
  end
  alias collect_concat flat_map

  def filter_map
    return __enumerator(:filter_map) unless block_given?

    result = []
    if __plain_each?
      each { |item| (mapped = yield item) && result << mapped }
    else
      each { |*values| (mapped = yield(*values)) && result << mapped }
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
      each(*arguments) { |*values| Items.store_pair(result, yield(*values)) }
    end
    result
  end

  def take_while
    return Enumerators.unsized(self, :take_while) unless block_given?

    result = []
    if __plain_each?
      each { |item| yield(item) ? result << item : break }
    else
      each { |*values| yield(*values) ? result << Items.pack(values) : break }
    end
    result
  end

  def uniq
    seen = {}
    result = []
    each do |*values|
      item = Items.pack(values)
      seen[block_given? ? yield(*values) : item] = true
      result << item if seen.size > result.size
    end
    result
  end
end

module Internal
  module Arrays
    def self.append_flat(array, value)
      items = Convert.try_ary(value)
      items ? Primitive.array_append(array, items, 0, Primitive.array_length(items)) : array << value
    end
  end
end
