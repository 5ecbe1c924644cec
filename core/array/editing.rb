class Array
  def []=(index, second, third = undefined)
    Primitive.check_frozen(self)
    if !Primitive.undefined?(third)
      is_plain = Primitive.fixnum?(index) && Primitive.fixnum?(second) && Primitive.array?(third)
      return third if is_plain && Primitive.array_try_overwrite_with(self, index, second, third)

      __splice(Convert.to_long(index), Convert.to_long(second), Convert.try_ary(third) || [third])
      third
    elsif !Primitive.fixnum?(index) && (range = Ranges.from(index))
      start, count = Ranges.open_span!(range, Primitive.array_length(self))
      __splice(start, count, Convert.try_ary(second) || [second])
      second
    else
      __store(Convert.to_long(index), second)
      second
    end
  end
  Primitive.shortcut_install(self, :[]=)

  def __store(index, value)
    return unless Primitive.undefined?(Primitive.array_try_store(self, index, value))

    Primitive.check_frozen(self)
    __pad_to(__writable_position(index), 1)
    Primitive.array_push(self, value)
  end

  def __writable_position(index)
    length = Primitive.array_length(self)
    raise IndexError, "index #{index} too small for array; minimum: #{-length}" if index < -length

    index < 0 ? index + length : index
  end

  # Extends the array with nil up to `start`, with room for `extra` items after that.
  def __pad_to(start, extra)
    raise IndexError, "index #{start + extra - 1} too big" if start + extra > Arrays::SIZE_LIMIT

    Arrays.reserve(self, start + extra)
    Primitive.array_resize(self, start)
  end

  def __splice(start, count, items)
    raise IndexError, "negative length (#{count})" if count < 0

    start = __writable_position(start)
    Primitive.check_frozen(self)
    available = Primitive.array_length(self) - start
    if available < 0
      items = items.__copy if Primitive.same?(items, self)
      __pad_to(start, Primitive.array_length(items))
      available = 0
    end
    count = available if count > available
    Arrays.check_capacity(Primitive.array_length(self) - count + Primitive.array_length(items))
    Primitive.array_splice(self, start, count, items)
  end

  def <<(item)
    Primitive.check_frozen(self)
    Primitive.array_push(self, item)
    self
  end

  def push(item = undefined, *more)
    Primitive.check_frozen(self)
    Primitive.array_push(self, item) unless Primitive.undefined?(item)
    Primitive.array_append(self, more, 0, more.size) unless more.empty?
    self
  end
  alias append push

  def unshift(item = undefined, *more)
    Primitive.check_frozen(self)
    Primitive.array_unshift(self, Primitive.array_pop(more)) until more.empty?
    Primitive.array_unshift(self, item) unless Primitive.undefined?(item)
    self
  end
  alias prepend unshift

  def pop(count = undefined)
    Primitive.check_frozen(self)
    return Primitive.array_pop(self) if Primitive.undefined?(count)

    removed = __tail(Arrays.count_argument(count))
    Primitive.array_truncate(self, Primitive.array_length(self) - removed.size)
    removed
  end

  def shift(count = undefined)
    Primitive.check_frozen(self)
    return Primitive.array_shift(self) if Primitive.undefined?(count)

    removed = __head(Arrays.count_argument(count))
    Primitive.array_remove(self, 0, removed.size)
    removed
  end

  def insert(index, *items)
    Primitive.check_frozen(self)
    position = Convert.to_long(index)
    return self if items.empty?

    if position < 0
      places = Primitive.array_length(self) + 1
      raise IndexError, "index #{position} too small for array; minimum: #{-places}" if position < -places

      position += places
    end
    __splice(position, 0, items)
    self
  end

  def concat(other = undefined, *more)
    Primitive.check_frozen(self)
    return self if Primitive.undefined?(other)

    other = Convert.to_ary(other)
    unless more.empty?
      other = other.__copy
      more.__each_element { |array| other.__append(Convert.to_ary(array)) }
    end
    __append(other)
    self
  end

  def __append(other)
    Arrays.check_capacity(Primitive.array_length(self) + Primitive.array_length(other))
    Primitive.array_append(self, other, 0, Primitive.array_length(other))
  end

  def clear
    Primitive.check_frozen(self)
    Primitive.array_clear(self)
    self
  end

  def delete_at(index)
    position = Convert.to_long(index)
    length = Primitive.array_length(self)
    position += length if position < 0
    return if position < 0 || position >= length

    Primitive.check_frozen(self)
    item = Primitive.array_get(self, position)
    Primitive.array_remove(self, position, 1)
    item
  end

  def slice!(index, count = undefined)
    Primitive.check_frozen(self)
    if !Primitive.undefined?(count)
      start = Convert.to_long(index)
      count = Convert.to_long(count)
      start += Primitive.array_length(self) if start < 0
    elsif !Primitive.fixnum?(index) && (range = Ranges.from(index))
      start, count = Ranges.span(range, Primitive.array_length(self))
      return unless start
    else
      return delete_at(index)
    end
    removed = __slice(start, count)
    Primitive.array_remove(self, start, removed.size) if removed
    removed
  end

  def fill(first = undefined, second = undefined, third = undefined)
    if block_given?
      raise Errors.arity(3, 0, 2) unless Primitive.undefined?(third)

      index, stop = __prepare_fill(first, second)
      while index < stop
        value = yield index
        break if index >= Primitive.array_length(self)

        __store(index, value)
        index += 1
      end
    elsif Primitive.undefined?(first)
      raise Errors.arity(0, 1, 3)
    elsif Primitive.undefined?(second)
      Primitive.check_frozen(self)
      Primitive.array_fill(self, 0, Primitive.array_length(self), first)
    else
      start, stop = __prepare_fill(second, third)
      Primitive.array_fill(self, start, stop, first) if start < stop
    end
    self
  end

  # The start and the end of the part to fill, which the array is made long enough for.
  def __prepare_fill(start, count)
    length = Primitive.array_length(self)
    if Primitive.undefined?(count) && !Primitive.undefined?(start) && (range = Ranges.from(start))
      start, count = Ranges.open_span!(range, length)
    else
      start = Primitive.undefined?(start) ? 0 : Ranges.start_index(start, length)
      start = 0 if start < 0
      count = Primitive.undefined?(count) || Primitive.nil?(count) ? length - start : Convert.to_long(count)
    end
    Primitive.check_frozen(self)
    return [0, 0] if count < 0
    raise ArgumentError, "argument too big" if start + count > Arrays::SIZE_LIMIT

    __pad_to(start + count, 0) if start + count > Primitive.array_length(self)
    [start, start + count]
  end
end
