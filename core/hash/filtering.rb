class Hash
  def select(&block) = block_given? ? Primitive.hash_copy(self).__keep(true, &block) : __enumerator(:select)
  def filter(&block) = block_given? ? Primitive.hash_copy(self).__keep(true, &block) : __enumerator(:filter)
  Primitive.mark_as_same_method(self, :filter, :select)

  def reject(&block) = block_given? ? Primitive.hash_copy(self).__keep(false, &block) : __enumerator(:reject)

  def keep_if(&block) = block_given? ? __keep(true, &block) : __enumerator(:keep_if)
  def delete_if(&block) = block_given? ? __keep(false, &block) : __enumerator(:delete_if)

  def select!(&block) = block_given? ? __if_shrunk { __keep(true, &block) } : __enumerator(:select!)
  def filter!(&block) = block_given? ? __if_shrunk { __keep(true, &block) } : __enumerator(:filter!)
  Primitive.mark_as_same_method(self, :filter!, :select!)

  def reject!(&block) = block_given? ? __if_shrunk { __keep(false, &block) } : __enumerator(:reject!)

  def compact = __duplicate.__keep(false) { |_key, value| Primitive.nil?(value) }
  def compact! = __if_shrunk { __keep(false) { |_key, value| Primitive.nil?(value) } }

  # Keeps the entries for which the block's truth is `wanted`.
  def __keep(wanted)
    Primitive.check_frozen(self)
    __each_entry do |key, value, position|
      next if Primitive.truthy?(yield(key, value)) == wanted

      Primitive.check_frozen(self)
      Primitive.hash_delete_at(self, position) if __live_at?(position)
    end
    Primitive.hash_shrink(self)
    self
  end

  def __if_shrunk
    size = Primitive.hash_size(self)
    yield
    self unless Primitive.hash_size(self) == size
  end

  def slice(*keys)
    result = __blank
    keys.__each_element do |key|
      value = Primitive.hash_lookup(self, key)
      result[key] = value unless Primitive.undefined?(value)
    end
    result
  end

  def except(*keys)
    result = Primitive.hash_copy(self)
    keys.__each_element { |key| Primitive.hash_delete(result, key) }
    result
  end
end
