class Hash
  def merge(other = undefined, *more, &block) = __duplicate.__merge_all(other, more, &block)

  def update(other = undefined, *more, &block)
    Primitive.check_frozen(self)
    __merge_all(other, more, &block)
  end
  alias merge! update

  def __merge_all(first, more, &block)
    __merge(Convert.to_hash(first), &block) unless Primitive.undefined?(first)
    __merge(Convert.to_hash(Primitive.array_shift(more)), &block) until more.empty?
    self
  end

  def __merge(other)
    return if !block_given? && Primitive.hash_try_merge(self, other)

    other.__each_entry do |key, value|
      if block_given? && !Primitive.undefined?(present = Primitive.hash_lookup(self, key))
        value = yield key, present, value
      end
      __store(key, value)
    end
  end

  def invert
    result = {}
    __each_entry { |key, value| result[value] = key }
    result
  end

  def transform_values
    return __enumerator(:transform_values) unless block_given?

    values = Primitive.hash_values(self)
    result = Primitive.hash_with_keys_of(self)
    index = -1
    Primitive.hash_set_value_at(result, index, yield(values[index])) while (index += 1) < values.size
    result
  end

  def transform_values!
    return __enumerator(:transform_values!) unless block_given?

    Primitive.check_frozen(self)
    __each_entry do |_key, value, position|
      value = yield value
      Primitive.check_frozen(self)
      Primitive.hash_set_value_at(self, position, value) if __live_at?(position)
    end
  end

  def transform_keys(mapping = undefined, &block)
    return __enumerator(:transform_keys) if Primitive.undefined?(mapping) && !block_given?

    mapping = Primitive.undefined?(mapping) ? nil : Convert.to_hash(mapping)
    result = {}
    __each_entry { |key, value| result[Hashes.new_key(key, mapping, &block)] = value }
    result
  end

  def transform_keys!(mapping = undefined, &block)
    return __enumerator(:transform_keys!) if Primitive.undefined?(mapping) && !block_given?

    mapping = Primitive.undefined?(mapping) ? nil : Convert.to_hash(mapping)
    Primitive.check_frozen(self)
    made = __blank
    Primitive.hash_copy(self).__each_entry do |key, value|
      new_key = Hashes.new_key(key, mapping, &block)
      Primitive.check_frozen(self)
      Primitive.hash_delete(self, key) unless made.key?(key)
      __store(new_key, value)
      made[new_key] = true
    end
    self
  end
end

module Internal
  module Hashes
    def self.new_key(key, mapping)
      mapped = mapping ? Primitive.hash_lookup(mapping, key) : undefined
      return mapped unless Primitive.undefined?(mapped)

      block_given? ? yield(key) : key
    end
  end
end
