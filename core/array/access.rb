class Array
  def size = Primitive.array_length(self)
  alias length size

  def empty? = Primitive.array_is_empty(self)

  def [](index, count = undefined)
    if !Primitive.undefined?(count)
      start = Convert.to_long(index)
      count = Convert.to_long(count)
      __slice(start < 0 ? start + Primitive.array_length(self) : start, count)
    elsif Primitive.fixnum?(index)
      Primitive.array_at(self, index)
    elsif (range = Ranges.from(index))
      start, count = Ranges.span(range, Primitive.array_length(self))
      __slice(start, count) if start
    elsif !Primitive.leaf?(index) && Primitive.kind_of?(index, Enumerator::ArithmeticSequence)
      index.__pick_from(self)
    else
      Primitive.array_at(self, Convert.to_long(index))
    end
  end
  alias slice []

  # Nil if the start is outside or the count is negative.
  def __slice(start, count)
    available = Primitive.array_length(self) - start
    return if start < 0 || available < 0 || count < 0

    Primitive.array_share(self, start, count < available ? count : available)
  end

  def __head(count)
    length = Primitive.array_length(self)
    Primitive.array_share(self, 0, count < length ? count : length)
  end

  def __tail(count)
    length = Primitive.array_length(self)
    count = length if count > length
    Primitive.array_share(self, length - count, count)
  end

  def at(index) = Primitive.array_at(self, Convert.to_long(index))

  def fetch(index, default = undefined)
    Warnings.warn("block supersedes default value argument") if block_given? && !Primitive.undefined?(default)
    offset = Convert.to_long(index)
    length = Primitive.array_length(self)
    position = offset < 0 ? offset + length : offset
    return Primitive.array_get(self, position) if position >= 0 && position < length
    return yield index if block_given?
    return default unless Primitive.undefined?(default)

    raise IndexError, "index #{offset} outside of array bounds: #{-length}...#{length}"
  end

  def fetch_values(*indexes, &block) = indexes.map! { |index| __send__(:fetch, index, &block) }

  def first(count = undefined)
    Primitive.undefined?(count) ? Primitive.array_at(self, 0) : __head(Arrays.count_argument(count))
  end

  def last(count = undefined)
    Primitive.undefined?(count) ? Primitive.array_at(self, -1) : __tail(Arrays.count_argument(count))
  end

  def take(count) = __head(Items.count_to("take", count))

  def drop(count)
    count = Items.count_to("drop", count)
    length = Primitive.array_length(self)
    __tail(count < length ? length - count : 0)
  end

  def dig(index, *rest) = Items.dig(Primitive.array_at(self, Convert.to_long(index)), rest)

  def values_at(*selectors)
    result = []
    selectors.__each_element do |selector|
      next result << Primitive.array_at(self, selector) if Primitive.fixnum?(selector)
      next result << Primitive.array_at(self, Convert.to_long(selector)) unless (range = Ranges.from(selector))

      start, count = Ranges.open_span!(range, Primitive.array_length(self))
      total = result.size + count
      Arrays.reserve(result, total)
      part = __slice(start, count)
      Primitive.array_append(result, part, 0, part.size) if part
      Primitive.array_resize(result, total)
    end
    result
  end
end
