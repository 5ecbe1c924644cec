# autoload: Internal::Library_stringio

module Internal
  class StringStream
    NEWLINE = 10
    RETURN = 13

    def character_length
      text = @string
      return Primitive.string_character_length(text, @position) if Primitive.string_encoding(text) == encoding

      Primitive.string_character_length(Primitive.string_copy_as(text.byteslice(@position, 8), encoding), 0)
    end

    def line(separator, limit, chomp)
      check_separator(separator) if separator && !Primitive.string_is_ascii(separator)
      size = @string ? @string.bytesize : 0
      return if @position >= size

      stop = limit > 0 && limit < size - @position ? whole_characters(@position + limit) : size
      return paragraph(stop, chomp) if separator&.empty?

      @line_number += 1
      return take(stop - @position, encoding) if separator.nil?

      found = find(separator, stop)
      return take(stop - @position, encoding) if found < 0

      after = found + separator.bytesize
      found -= 1 if chomp && separator == "\n" && found > @position && @string.getbyte(found - 1) == RETURN
      text = Primitive.string_byteslice(@string, @position, (chomp ? found : after) - @position)
      Primitive.string_set_encoding(text, @chosen_encoding) if @chosen_encoding
      @position = after
      text
    end

    def check_separator(separator)
      own = Primitive.string_encoding(separator)
      return if own == encoding || separator.empty?

      raise ArgumentError, "encoding mismatch: #{Encodings.at(encoding)} IO with #{Encodings.at(own)} RS"
    end

    def paragraph(stop, chomp)
      start = @position
      start += 1 while start < stop && @string.getbyte(start) == NEWLINE
      return if start == stop

      @position = start
      @line_number += 1
      found = find("\n\n", stop)
      return take(stop - @position, encoding) if found < 0

      after = found
      after += 1 while after < stop && @string.getbyte(after) == NEWLINE
      text = take((chomp ? found : after) - @position, encoding)
      @position = after
      text
    end

    def find(separator, stop)
      if separator.bytesize == 1 && stop == @string.bytesize
        return Primitive.string_find_byte(@string, Primitive.string_byte(separator, 0), @position)
      end

      text = stop == size ? @string : Primitive.string_byteslice(@string, @position, stop - @position)
      base = stop == size ? 0 : @position
      found = @position - base - 1
      begin
        found = Primitive.string_find_byte(text, separator.getbyte(0), found + 1)
      end until found < 0 || Primitive.string_has_bytes_at(text, found, separator)
      found < 0 ? -1 : base + found
    end

    def whole_characters(offset)
      text = Primitive.string_encoding(@string) == encoding ? @string : Primitive.string_copy_as(@string, encoding)
      return offset if Primitive.string_is_boundary(text, offset)

      stop = @position
      stop += Primitive.string_character_length(text, stop) while stop < offset
      stop
    end
  end
end

class StringIO
  def read(length = nil, buffer = nil)
    stream = __reading
    Primitive.check_frozen(buffer = Convert.to_str(buffer)) unless buffer.nil?
    left = stream.size > stream.position ? stream.size - stream.position : 0
    if length.nil?
      return if stream.string.nil?

      text = left == 0 ? Primitive.string_buffer(0, stream.encoding) : stream.take(left, stream.encoding)
      return buffer ? buffer.replace(text) : text
    end
    length = Convert.to_long(length)
    raise ArgumentError, "negative length #{length} given" if length < 0

    text = left == 0 ? "".b : stream.take(length < left ? length : left, Encodings::BINARY)
    text = __fill(buffer, text) if buffer
    text unless left == 0 && length > 0
  end

  def __fill(buffer, bytes) = buffer.replace(Primitive.string_copy_as(bytes, Primitive.string_encoding(buffer)))

  def pread(length, offset, buffer = nil)
    length = Convert.to_long(length)
    raise ArgumentError, "negative string size (or size too big): #{length}" if length < 0
    return buffer || "".b if length == 0

    offset = Convert.to_long(offset)
    raise Errno::EINVAL, "pread: Invalid offset argument: #{offset}" if offset < 0
    raise EOFError, "end of file reached" if offset >= __reading.size

    text = @__stream.string.byteslice(offset, length).b
    buffer.nil? ? text : __fill(Convert.to_str(buffer), text)
  end

  def sysread(length = nil, buffer = nil)
    text = read(length, buffer)
    raise EOFError, "end of file reached" if text.nil?

    text
  end
  alias readpartial sysread

  def read_nonblock(length, buffer = nil, exception: true)
    read(length, buffer) || (raise EOFError, "end of file reached" if exception)
  end

  def getc
    stream = __reading
    stream.take(stream.character_length, stream.encoding) if stream.position < stream.size
  end

  def getbyte
    stream = __reading
    stream.string.getbyte((stream.position += 1) - 1) if stream.position < stream.size
  end

  def readchar = getc || raise(EOFError, "end of file reached")
  def readbyte = getbyte || raise(EOFError, "end of file reached")

  def ungetc(character)
    stream = __reading
    return stream.check_modifiable if character.nil?

    character = (Convert.to_c_int(character) & 0xffff_ffff).chr(external_encoding) if Primitive.integer?(character)
    stream.unread(stream.converted(Convert.to_str(character)))
  end

  def ungetbyte(byte)
    stream = __reading
    return stream.check_modifiable if byte.nil?

    byte = Primitive.string_from_byte(byte & 255, Encodings::BINARY) if Primitive.integer?(byte)
    stream.unread(Convert.to_str(byte))
  end

  def gets(separator = undefined, limit = undefined, chomp: false, **)
    stream = __reading
    separator, limit = Input.line_arguments(separator, limit)
    return Primitive.string_buffer(0, stream.encoding) if limit == 0

    line = stream.line(separator, limit, chomp)
    Primitive.set_caller_frame_local(LAST_LINE, line)
    line
  end

  def readline(*arguments, **options) = gets(*arguments, **options) || raise(EOFError, "end of file reached")

  def each_line(*arguments, **options)
    return to_enum(:each_line, *arguments, **options) unless block_given?

    chomp = options[:chomp]
    __reading
    separator, limit = Input.loop_arguments(arguments, "each_line")
    while (line = __reading.line(separator, limit, chomp))
      yield line
    end
    self
  end
  alias each each_line

  def readlines(*arguments, chomp: false, **)
    stream = __reading
    separator, limit = Input.loop_arguments(arguments, "readlines")
    lines = []
    while (line = stream.line(separator, limit, chomp))
      lines << line
    end
    lines
  end

  def each_char
    return to_enum(:each_char) unless block_given?

    while (character = getc)
      yield character
    end
    self
  end

  def each_byte
    return to_enum(:each_byte) unless block_given?

    while (byte = getbyte)
      yield byte
    end
    self
  end

  def each_codepoint
    return to_enum(:each_codepoint) unless block_given?

    while (stream = __reading).position < stream.size
      length = stream.character_length
      code = Primitive.string_copy_as(stream.string.byteslice(stream.position, length), stream.encoding).ord
      stream.position += length
      yield code
    end
    self
  end
end
