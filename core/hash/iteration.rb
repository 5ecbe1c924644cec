class Hash
  # The same loop as `__each_entry`, written out because it is the hottest.
  def each(&block)
    return __enumerator(:each) unless block_given?
    return __each_entry { |key, value| yield key, value } if Items.relays_pairs?(block)

    position = Primitive.hash_first(self)
    Primitive.hash_enter(self)
    begin
      while position < Primitive.hash_end(self)
        key = Primitive.hash_key_at(self, position)
        yield [key, Primitive.hash_value_at(self, position)] unless Primitive.undefined?(key)
        position += 1
      end
    ensure
      Primitive.hash_leave(self)
    end
    self
  end
  alias __each each

  def each_pair(&block) = block_given? ? __each(&block) : __enumerator(:each_pair)
  Primitive.mark_as_same_method(self, :each_pair, :each)

  # Yields each key, value and position. The block may delete entries, but not add any.
  def __each_entry
    position = Primitive.hash_first(self)
    Primitive.hash_enter(self)
    begin
      while position < Primitive.hash_end(self)
        key = Primitive.hash_key_at(self, position)
        yield key, Primitive.hash_value_at(self, position), position unless Primitive.undefined?(key)
        position += 1
      end
    ensure
      Primitive.hash_leave(self)
    end
    self
  end

  # Whether an entry outlived the block that it was yielded to.
  def __live_at?(position)
    position < Primitive.hash_end(self) && !Primitive.undefined?(Primitive.hash_key_at(self, position))
  end

  def __plain_each? = Primitive.has_core_method(self, :each)
  def __enumerator(name) = Enumerators.sized(self, name) { Primitive.hash_size(self) }

  def each_key = block_given? ? __each_entry { |key, _value| yield key } : __enumerator(:each_key)
  def each_value = block_given? ? __each_entry { |_key, value| yield value } : __enumerator(:each_value)

  def keys = Primitive.hash_keys(self)
  def values = Primitive.hash_values(self)

  def to_a
    pairs = Primitive.array_new(Primitive.hash_size(self))
    __each_entry { |key, value| pairs << [key, value] }
    pairs
  end
  alias __pairs to_a

  def flatten(depth = 1)
    result = []
    __pairs.__flatten_into(result, Convert.to_c_int(depth))
    result
  end

  def any?(pattern = undefined)
    return false if Primitive.hash_size(self) == 0

    if !Primitive.undefined?(pattern)
      Items.warn_unused_block if block_given?
      __each_entry { |key, value| return true if pattern === [key, value] }
    elsif block_given?
      __each_entry { |key, value| return true if yield [key, value] }
    else
      return true
    end
    false
  end
end
