module Internal
  # Loops over an Array that work before Array has any methods, and whatever users do to them.
  module Lists
    def self.each(list)
      index = 0
      while index < Primitive.array_length(list)
        yield Primitive.array_get(list, index)
        index += 1
      end
      list
    end

    def self.map(list)
      results = []
      each(list) { |item| results << yield(item) }
      results
    end

    def self.select(list)
      results = []
      each(list) { |item| results << item if yield(item) }
      results
    end

    # By identity.
    def self.index(list, item, start = 0)
      while start < Primitive.array_length(list)
        return start if Primitive.same?(Primitive.array_get(list, start), item)

        start += 1
      end
      nil
    end

    def self.copy(list) = Primitive.array_slice(list, 0, Primitive.array_length(list))

    def self.with_inserted(list, position, item)
      result = Primitive.array_slice(list, 0, position) << item
      Primitive.array_append(result, list, position, Primitive.array_length(list) - position)
      result
    end

    # The block may change the table.
    def self.each_pair(table)
      table = Primitive.hash_copy(table)
      position = Primitive.hash_first(table)
      while position < Primitive.hash_end(table)
        key = Primitive.hash_key_at(table, position)
        yield key, Primitive.hash_value_at(table, position) unless Primitive.undefined?(key)
        position += 1
      end
    end

    def self.identity_table
      table = Primitive.hash_new
      Primitive.hash_compare_by_identity(table)
      table
    end
  end
end
