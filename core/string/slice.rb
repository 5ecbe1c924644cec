class String
  def [](index, count = undefined)
    if Primitive.fixnum?(index)
      return Primitive.string_at(self, index) if Primitive.undefined?(count)
      return Primitive.string_substring(self, index, count) if Primitive.fixnum?(count)
    elsif Primitive.undefined?(count) && Primitive.kind_of?(index, Range)
      return __slice_range(index)
    end
    __slice_other(index, count)
  end
  alias slice []
  alias __slice []

  def __slice_range(range)
    slice = Primitive.string_try_slice(self, range)
    return slice unless Primitive.undefined?(slice)

    span = Ranges.span(range, Primitive.string_length(self))
    span && Primitive.string_substring(self, span[0], span[1])
  end

  def __slice_other(index, count)
    if Primitive.string?(index) && Primitive.undefined?(count)
      Primitive.string_copy(index) if __find(Strings.compatible(self, index), 0) >= 0
    elsif Primitive.kind_of?(index, Regexp)
      match = Matches.remember(index.__search(self, 0))
      match&.__group(Primitive.undefined?(count) ? 0 : match.__index(Strings.plain(count)))
    elsif Primitive.undefined?(count)
      (range = Ranges.from(index)) ? __slice_range(range) : Primitive.string_at(self, Convert.to_long(index))
    else
      Primitive.string_substring(self, Convert.to_long(index), Convert.to_long(count))
    end
  end

  def []=(index, count, value = undefined)
    if Primitive.undefined?(value)
      Primitive.fixnum?(index) ? __store(index, 1, count) : __store_other(index, count)
      return count
    end

    if !Primitive.fixnum?(index) && Primitive.kind_of?(index, Regexp)
      __store_group(index, count, value)
    else
      __store(Convert.to_long(index), Convert.to_long(count), value)
    end
    value
  end

  def __store(index, count, value)
    raise IndexError, "negative length #{count}" if count < 0

    value = Strings.compatible(self, value)
    start = Primitive.string_offset_of(self, index)
    raise IndexError, "index #{index} out of string" if start < 0

    Strings.splice(self, start, Primitive.string_advance(self, start, count), value)
  end

  def __store_other(index, value)
    if Primitive.string?(index)
      start = __find(Strings.compatible(self, index), 0)
      raise IndexError, "string not matched" if start < 0

      __store(Primitive.string_index_of(self, start), Primitive.string_length(index), value)
    elsif Primitive.kind_of?(index, Regexp)
      __store_group(index, 0, value)
    elsif (range = Ranges.from(index))
      start, count = Ranges.span!(range, Primitive.string_length(self))
      __store(start, count, value)
    else
      __store(Convert.to_long(index), 1, value)
    end
  end

  def __store_group(regexp, group, value)
    match = Matches.remember(regexp.__search(self, 0)) or raise IndexError, "regexp not matched"
    group = match.__index(Strings.plain(group))
    raise IndexError, "index #{group} out of regexp" if group >= match.__size || -group >= match.__size

    group += match.__size if group < 0
    raise IndexError, "regexp group #{group} not matched" if match.__begin(group) < 0

    value = Convert.to_str(value)
    raise "string modified" if match.__end(group) > Primitive.string_bytesize(self)

    Strings.splice(self, match.__begin(group), match.__end(group), value)
  end

  def insert(index, other)
    index = Convert.to_long(index)
    return __append(Convert.to_str(other)) if index == -1

    __store(index < 0 ? index + 1 : index, 0, other)
  end

  def slice!(index, count = undefined)
    Primitive.check_frozen(self)
    start, stop = __locate(index, count)
    return unless start

    removed = Primitive.string?(index) ? Primitive.string_copy(index) : Strings.between(self, start, stop)
    Strings.allow_change(self, stop)
    Primitive.string_splice(self, start, stop - start, "")
    removed
  end

  # The offsets of what `slice` would give, or nil.
  def __locate(index, count)
    unless Primitive.fixnum?(index)
      if Primitive.undefined?(count) && Primitive.string?(index)
        start = __find(Strings.compatible(self, index), 0)
        return start < 0 ? nil : [start, start + Primitive.string_bytesize(index)]
      elsif Primitive.kind_of?(index, Regexp)
        return __locate_group(index, Primitive.undefined?(count) ? 0 : count)
      elsif Primitive.undefined?(count) && (range = Ranges.from(index))
        span = Ranges.span(range, Primitive.string_length(self))
        return span && __locate(span[0], span[1])
      end
    end

    index = Convert.to_long(index)
    length = Primitive.undefined?(count) ? 1 : Convert.to_long(count)
    start = Primitive.string_offset_of(self, index)
    return if start < 0 || length < 0 || (Primitive.undefined?(count) && start == Primitive.string_bytesize(self))

    [start, Primitive.string_advance(self, start, length)]
  end

  def __locate_group(regexp, group)
    match = Matches.remember(regexp.__search(self, 0)) or return
    group = match.__index(Strings.plain(group))
    return if group >= match.__size || -group >= match.__size

    group += match.__size if group < 0
    stop = match.__end(group)
    [match.__begin(group), stop] if stop >= 0 && stop <= Primitive.string_bytesize(self)
  end
end
