class Array
  def select
    return __enumerator(:select) unless block_given?

    result = []
    index = 0
    while index < Primitive.array_length(self)
      item = Primitive.array_get(self, index)
      result << item if yield item
      index += 1
    end
    result
  end
  alias __select select

  def filter(&block) = block_given? ? __select(&block) : __enumerator(:filter)
  Primitive.mark_as_same_method(self, :filter, :select)

  def reject
    return __enumerator(:reject) unless block_given?

    result = []
    index = 0
    while index < Primitive.array_length(self)
      item = Primitive.array_get(self, index)
      result << item unless yield item
      index += 1
    end
    result
  end

  def select!(&block)
    return __enumerator(:select!) unless block_given?

    self if __filter(true, &block)
  end
  alias __select! select!

  def filter!(&block) = block_given? ? __select!(&block) : __enumerator(:filter!)
  Primitive.mark_as_same_method(self, :filter!, :select!)

  def keep_if(&block)
    return __enumerator(:keep_if) unless block_given?

    __filter(true, &block)
    self
  end

  def reject!(&block)
    return __enumerator(:reject!) unless block_given?

    self if __filter(false, &block)
  end

  def delete_if(&block)
    return __enumerator(:delete_if) unless block_given?

    __filter(false, &block)
    self
  end

  # Keeps the items for which the block's truth is `wanted`, and tells whether any other was met.
  # If the block leaves early, the items that it has not seen stay.
  def __filter(wanted)
    Primitive.check_frozen(self)
    kept = seen = 0
    begin
      while seen < Primitive.array_length(self)
        item = Primitive.array_get(self, seen)
        if Primitive.truthy?(yield(item)) == wanted
          __store(kept, item) if kept < seen
          kept += 1
        end
        seen += 1
      end
    ensure
      __close_gap(kept, seen) if kept < seen
    end
    kept < seen
  end

  def __close_gap(start, stop)
    Primitive.check_frozen(self)
    length = Primitive.array_length(self)
    Primitive.array_remove(self, start, (stop < length ? stop : length) - start) if start < length
  end

  def delete(value)
    kept = index = __index_of(value, 0)
    return block_given? ? yield(value) : nil if index < 0

    while index >= 0
      Primitive.check_frozen(self)
      found = Primitive.array_at(self, index)
      seen = index + 1
      index = __index_of(value, seen)
      kept += Primitive.array_move(self, kept, seen, (index < 0 ? Primitive.array_length(self) : index) - seen)
    end
    __close_gap(kept, Primitive.array_length(self))
    found
  end

  def compact = Primitive.array_without_nil(self)
  def compact! = (self if __filter(false) { |item| Primitive.nil?(item) })

  def uniq(&block) = Primitive.array_length(self) <= 1 ? __copy : __unique(&block)

  def uniq!(&block)
    Primitive.check_frozen(self)
    return if Primitive.array_length(self) <= 1

    unique = __unique(&block)
    __replace(unique) unless unique.size == Primitive.array_length(self)
  end

  def __unique
    seen = {}
    result = []
    __each_element do |item|
      seen.__note(block_given? ? yield(item) : item)
      result << item if seen.size > result.size
    end
    result
  end

  def take_while(&block)
    return Enumerators.unsized(self, :take_while) unless block_given?

    __head(__leading_count(&block))
  end

  def drop_while(&block)
    return Enumerators.unsized(self, :drop_while) unless block_given?

    __slice(__leading_count(&block), Primitive.array_length(self)) || []
  end

  def __leading_count
    index = 0
    index += 1 while index < Primitive.array_length(self) && yield(Primitive.array_get(self, index))
    index
  end
end
