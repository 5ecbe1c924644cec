class String
  def getbyte(index) = Primitive.string_byte_at(self, Convert.to_long(index))

  def setbyte(index, value)
    index = Convert.to_long(index)
    byte = Convert.to_int(value) & 0xff
    size = Primitive.string_bytesize(self)
    raise IndexError, "index #{index} out of string" if index < -size || index >= size

    Strings.allow_change(self, size)
    Primitive.string_set_byte(self, index < 0 ? index + size : index, byte)
    value
  end

  def byteslice(start, count = undefined)
    unless Primitive.undefined?(count)
      return Primitive.string_bytes_at(self, Convert.to_long(start), Convert.to_long(count))
    end

    if !Primitive.fixnum?(start) && (range = Ranges.from(start))
      span = Ranges.span(range, Primitive.string_bytesize(self))
      return span && Primitive.string_bytes_at(self, span[0], span[1])
    end

    start = Convert.to_long(start)
    Primitive.string_bytes_at(self, start, 1) if start < Primitive.string_bytesize(self)
  end

  def bytesplice(*arguments)
    count = arguments.size
    unless count == 2 || count == 3 || count == 5
      raise ArgumentError, "wrong number of arguments (given #{count}, expected 2, 3, or 5)"
    end

    by_range = count == 2 || (count == 3 && !Primitive.integer?(arguments[0]))
    start, length = by_range ? __byte_range(arguments[0]) : arguments
    source = Convert.to_str(arguments[by_range ? 1 : 2])
    source_start, source_length = if count == 5 then arguments.last(2)
                                  elsif count == 3 && by_range then source.__byte_range(arguments[2])
                                  else [0, Primitive.string_bytesize(source)]
                                  end
    start, length, source_start, source_length =
      [start, length, source_start, source_length].map { Convert.to_long(it) }
    start, stop = __byte_span(start, length)
    source_start, source_stop = source.__byte_span(source_start, source_length)
    encoding = Strings.common_encoding(self, source)
    text = Strings.between(source, source_start, source_stop)
    Strings.allow_change(self, stop)
    Primitive.string_splice(self, start, stop - start, text)
    Primitive.string_set_encoding(self, encoding)
    self
  end

  def __byte_range(value)
    range = Ranges.from(value) or raise TypeError, "wrong argument type #{Convert.class_name(value)} (expected Range)"
    Ranges.span!(range, Primitive.string_bytesize(self))
  end

  def __byte_span(start, length)
    size = Primitive.string_bytesize(self)
    raise IndexError, "negative length #{length}" if length < 0
    raise IndexError, "index #{start} out of string" if start > size || start < -size

    start += size if start < 0
    stop = length < size - start ? start + length : size
    Strings.check_boundary(self, start)
    Strings.check_boundary(self, stop)
    [start, stop]
  end

  def append_as_bytes(*values)
    Primitive.check_frozen(self)
    values.each do |value|
      next if Primitive.string?(value) || Primitive.integer?(value)

      raise TypeError, "wrong argument type #{Convert.class_name(value)} (expected String or Integer)"
    end
    own_size = Primitive.string_bytesize(self)
    values.each do |value|
      next Primitive.string_append_byte(self, value & 0xff) if Primitive.integer?(value)

      size = Primitive.same?(value, self) ? own_size : Primitive.string_bytesize(value)
      Primitive.string_append_slice(self, value, 0, size)
    end
    self
  end

  def each_byte
    return Enumerators.sized(self, :each_byte) { Primitive.string_bytesize(self) } unless block_given?

    offset = 0
    while offset < Primitive.string_bytesize(self)
      yield Primitive.string_byte(self, offset)
      offset += 1
    end
    self
  end
  alias __each_byte each_byte

  def bytes
    block_given? ? __each_byte { |byte| yield byte } : Primitive.string_bytes(self)
  end

  def crypt(salt)
    salt = Convert.to_str(salt)
    [self, salt].each do |text|
      Strings.check_extends_ascii(text, ArgumentError) if Primitive.encoding_unit(Primitive.string_encoding(text)) > 1
    end
    if Primitive.string_bytesize(salt) < 2 || Primitive.string_byte(salt, 0) == 0 || Primitive.string_byte(salt, 1) == 0
      raise ArgumentError, "salt too short (need >=2 bytes)"
    end

    hash = Primitive.string_crypt(Strings.c_string(self), salt)
    raise Errno::EINVAL, "crypt" if hash.nil?

    hash or raise NotImplementedError, "String#crypt needs the system's libcrypt"
  end
end
