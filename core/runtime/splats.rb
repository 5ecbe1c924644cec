module Internal
  # `*`, `**` and multiple assignment.
  module Runtime
    # The result may be the operand itself.
    def self.splat(value)
      return value if Primitive.array?(value)
      return [] if Primitive.nil?(value)
      return value.to_a if Primitive.kind_of?(value, Range) && Primitive.has_core_method(value, :to_a)

      Convert.try_a(value) || [value]
    end

    def self.append_splat(array, value)
      value = splat(value) unless Primitive.array?(value)
      Primitive.array_append(array, value, 0, Primitive.array_length(value))
    end

    def self.append_keywords(array, keywords)
      Primitive.array_push(array, keywords) if Primitive.hash_size(keywords) > 0
    end

    def self.double_splat(value) = Primitive.nil?(value) ? {} : Convert.to_hash(value)

    def self.merge_splat(hash, value)
      value = double_splat(value) unless Primitive.hash?(value)
      position = Primitive.hash_first(value)
      while position < Primitive.hash_end(value)
        key = Primitive.hash_key_at(value, position)
        Primitive.hash_store(hash, key, Primitive.hash_value_at(value, position)) unless Primitive.undefined?(key)
        position += 1
      end
    end

    def self.destructure(value) = Convert.try_ary(value) || [value]
    Primitive.shortcut_install(Primitive.dispatch_class(self), :destructure)

    # A user's `method_missing` must not hear of the core's `a, b = nil`.
    def self.destructure_in_core(value) = Primitive.nil?(value) ? [nil] : destructure(value)

    # What `*` takes, with `before` targets to its left and `after` to its right.
    def self.middle_elements(array, before, after)
      count = Primitive.array_length(array) - before - after
      count > 0 ? Primitive.array_slice(array, before, count) : []
    end

    def self.trailing_element(array, before, after, position)
      start = Primitive.array_length(array) - after
      Primitive.array_at(array, (start > before ? start : before) + position)
    end
  end
end
