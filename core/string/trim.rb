class String
  def strip(*selectors)
    start = __strip_start(selectors)
    Strings.between(self, start, __strip_stop(selectors, start))
  end

  def lstrip(*selectors) = Strings.from(self, __strip_start(selectors))
  def rstrip(*selectors) = Strings.between(self, 0, __strip_stop(selectors, 0))

  def strip!(*selectors)
    Primitive.check_frozen(self)
    start = __strip_start(selectors)
    Strings.trim(self, start, __strip_stop(selectors, start))
  end

  def lstrip!(*selectors)
    Primitive.check_frozen(self)
    Strings.trim(self, __strip_start(selectors), Primitive.string_bytesize(self))
  end

  def rstrip!(*selectors)
    Primitive.check_frozen(self)
    Strings.trim(self, 0, __strip_stop(selectors, 0))
  end

  def __strip_start(selectors)
    return Primitive.string_skip_selected(self, __selectors(selectors), false) unless selectors.empty?

    start = Primitive.string_skip_blanks(self)
    return start if Primitive.string_is_single_byte(self) || start == Primitive.string_bytesize(self)
    raise Strings.broken(self) if Primitive.string_codepoint(self, start) < 0

    start
  end

  def __strip_stop(selectors, start)
    unless Primitive.string_is_ascii(self)
      Strings.check_not_dummy(self)
      raise Strings.broken(self, Encoding::CompatibilityError) unless Primitive.string_is_valid(self)
    end
    return Primitive.string_skip_blanks_back(self, start) if selectors.empty?

    stop = Primitive.string_skip_selected(self, __selectors(selectors), true)
    stop > start ? stop : start
  end

  def chomp(separator = $/) = Strings.between(self, 0, __chomp_stop(separator))

  def chomp!(separator = $/)
    Primitive.check_frozen(self)
    Strings.trim(self, 0, __chomp_stop(separator)) unless Primitive.string_is_empty(self)
  end

  def __chomp_stop(separator)
    return Primitive.string_bytesize(self) if separator.nil?

    separator = Convert.to_str(separator)
    size = Primitive.string_bytesize(self)
    length = Primitive.string_bytesize(separator)
    return __before_line_breaks(size) if length == 0

    unit = Primitive.encoding_unit(Primitive.string_encoding(separator))
    if length == unit && Primitive.string_codepoint(separator, 0) == 10
      return Primitive.string_skip_control_back(self, Primitive.string_skip_control_back(self, size, 10), 13)
    end

    length <= size && __removable_suffix?(separator) ? size - length : size
  end

  def __before_line_breaks(stop)
    while (before = Primitive.string_skip_control_back(self, stop, 10)) < stop
      stop = Primitive.string_skip_control_back(self, before, 13)
    end
    stop
  end

  def chop = Strings.between(self, 0, __chop_stop)

  def chop!
    Primitive.check_frozen(self)
    Strings.trim(self, 0, __chop_stop)
  end

  def __chop_stop
    size = Primitive.string_bytesize(self)
    return 0 if size == 0

    stop = Primitive.string_skip_control_back(self, size, 10)
    return Primitive.string_skip_control_back(self, stop, 13) if stop < size

    start = Primitive.string_character_start(self, size - 1)
    is_utf8 = Primitive.string_encoding(self) == Encodings::UTF_8
    # Stray continuation bytes go with what precedes them.
    start -= 1 while is_utf8 && start > 0 && Primitive.string_byte(self, start) & 0xc0 == 0x80
    start
  end

  def delete_prefix(prefix) = Strings.from(self, __prefix_stop(prefix))
  def delete_suffix(suffix) = Strings.between(self, 0, __suffix_start(suffix))

  def delete_prefix!(prefix)
    Primitive.check_frozen(self)
    Strings.trim(self, __prefix_stop(prefix), Primitive.string_bytesize(self))
  end

  def delete_suffix!(suffix)
    Primitive.check_frozen(self)
    Strings.trim(self, 0, __suffix_start(suffix))
  end

  def __prefix_stop(prefix)
    prefix = Convert.to_str(prefix)
    size = Primitive.string_bytesize(prefix)
    return __prefix?(Strings.compatible(self, prefix)) ? size : 0 if Primitive.string_is_valid(prefix)

    Strings.common_encoding(self, prefix) unless [self, prefix].all? { Strings.extends_ascii?(it) }
    is_found = !Primitive.string_is_valid(self) && Primitive.string_has_bytes_at(self, 0, prefix)
    is_found && Primitive.string_is_boundary(self, size) ? size : 0
  end

  def __suffix_start(suffix)
    suffix = Convert.to_str(suffix)
    is_found = Primitive.string_is_valid(suffix) && __removable_suffix?(suffix)
    Primitive.string_bytesize(self) - (is_found ? Primitive.string_bytesize(suffix) : 0)
  end

  def __removable_suffix?(suffix) = __suffix?(Strings.compatible(self, suffix)) && Primitive.string_is_valid(suffix)

  def ljust(width, padding = undefined) = __justify(width, padding, 0)
  def center(width, padding = undefined) = __justify(width, padding, 1)
  def rjust(width, padding = undefined) = __justify(width, padding, 2)

  # So many halves of the padding go on the left.
  def __justify(width, padding, left_halves)
    width = Convert.to_word(width)
    padding = Primitive.undefined?(padding) ? Strings.ascii_like(self, " ") : Convert.to_str(padding)
    encoding = Strings.common_encoding(self, padding)
    raise ArgumentError, "zero width padding" if Primitive.string_is_empty(padding)

    missing = width - Primitive.string_length(self)
    return Primitive.string_copy(self) if missing <= 0

    if missing > 0xffff
      raise ArgumentError, "argument too big" unless Primitive.fixnum?(missing)

      Strings.check_size(missing * Primitive.string_bytesize(padding) / Primitive.string_length(padding))
    end
    left = missing * left_halves / 2
    result = Primitive.string_buffer(Primitive.string_bytesize(self) + missing, encoding)
    Primitive.string_append_padding(result, padding, left)
    Primitive.string_append_slice(result, self, 0, Primitive.string_bytesize(self))
    Primitive.string_append_padding(result, padding, missing - left)
    result
  end
end
