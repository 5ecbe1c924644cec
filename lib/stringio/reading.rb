# autoload: Internal::Library_stringio

module Internal
  class StringStream
    NEWLINE = 10
    RETURN = 13
    LONGEST_CHARACTER = 8

    def character_length
      text = @string
      return Primitive.string_character_length(text, @position) if Primitive.string_encoding(text) == encoding

      text = text.byteslice(@position, LONGEST_CHARACTER)
      Primitive.string_character_length(Primitive.string_copy_as(text, encoding), 0)
    end

    def line(separator, limit, chomp)
      size = @string ? @string.bytesize : 0
      return if @position >= size

      stop = limit > 0 && limit < size - @position ? whole_characters(@position + limit) : size
      return paragraph(stop, chomp) if separator&.empty?

      @line_number += 1
      return take(stop - @position, encoding) if separator.nil?

      found = find(separator, stop)
      return take(stop - @position, encoding) if found < 0

      after = found + separator.bytesize
      found -= 1 if chomp && separator.bytesize == 1 && found > @position && @string.getbyte(found - 1) == RETURN
      text = Primitive.string_byteslice(@string, @position, (chomp ? found : after) - @position)
      Primitive.string_set_encoding(text, @chosen_encoding) if @chosen_encoding
      @position = after
      text
    end

    # The separator as this stream's text would hold it.
    def separator_for(separator)
      return separator if separator.nil? || @string.nil? || Primitive.string_encoding(separator) == encoding

      is_ascii = separator.ascii_only?
      return separator if is_ascii && (separator.empty? || Primitive.encoding_extends_ascii(encoding))
      return recoded("\n", encoding) || "\n" if Primitive.same?(separator, $/)

      raise ArgumentError, "encoding mismatch: #{Encodings.at(encoding)} IO with #{separator.encoding} RS"
    end

    def paragraph(stop, chomp)
      start = @position
      start += 1 while start < stop && @string.getbyte(start) == NEWLINE
      return if start == stop

      @position = start
      @line_number += 1
      found, after = blank_lines(stop)
      text = take((chomp ? found : after) - @position, encoding)
      @position = after
      text
    end

    # Where the next run of two or more line breaks starts and ends. Both are `stop` if there is none.
    def blank_lines(stop)
      found = @position - 1
      while (found = Primitive.string_find_byte(@string, NEWLINE, found + 1)) >= 0 && found < stop
        after = found + 1
        while (width = line_break_width(after, stop))
          after += width
        end
        return [@string.getbyte(found - 1) == RETURN ? found - 1 : found, after] if after > found + 1
      end
      [stop, stop]
    end

    def line_break_width(offset, stop)
      width = @string.getbyte(offset) == RETURN ? 2 : 1
      width if offset + width <= stop && @string.getbyte(offset + width - 1) == NEWLINE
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

    # Characters are counted from the position, which may itself be inside one.
    def whole_characters(offset)
      count = offset - @position
      text = Primitive.string_copy_as(@string.byteslice(@position, count + LONGEST_CHARACTER), encoding)
      start = Primitive.string_character_start(text, count)
      start == count ? offset : @position + start + Primitive.string_character_length(text, start)
    end

    # Unlike `chr`, it also encodes numbers that are no characters, as far as the encoding's scheme reaches.
    def bytes_of_code(code)
      code &= 0xffff_ffff
      own = @string.encoding
      case own
      when Encoding::UTF_8
        return [code].pack("C") if code >= 0xffff_fffe

        code <= 0x10ffff ? [code].pack("U") : code.chr(own)
      when Encoding::UTF_16BE, Encoding::UTF_16LE
        units = code > 0xffff ? [0xd7c0 + (code >> 10), 0xdc00 | (code & 0x3ff)] : [code]
        units.pack(own == Encoding::UTF_16BE ? "n*" : "v*")
      when Encoding::UTF_32BE then [code].pack("N")
      when Encoding::UTF_32LE then [code].pack("V")
      else code.chr(own)
      end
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

      encoding = buffer && left > 0 ? Primitive.string_encoding(stream.string) : stream.encoding
      text = left == 0 ? Primitive.string_buffer(0, encoding) : stream.take(left, encoding)
      return buffer ? buffer.replace(text) : text
    end
    length = Convert.to_long(length)
    raise ArgumentError, "negative length #{length} given" if length < 0

    text = left == 0 ? "".b : stream.take(length < left ? length : left, Encodings::BINARY)
    filled = buffer ? __fill(buffer, text) : text
    left > 0 ? filled : (text if length == 0)
  end
  alias __read read

  def __fill(buffer, bytes) = buffer.replace(Primitive.string_copy_as(bytes, Primitive.string_encoding(buffer)))

  def pread(length, offset, buffer = nil)
    length = Convert.to_long(length)
    offset = Convert.to_long(offset)
    raise ArgumentError, "negative string size (or size too big): #{length}" if length < 0
    return buffer || "".b if length == 0

    raise Errno::EINVAL, "pread: Invalid offset argument: #{offset}" if offset < 0
    raise EOFError, "end of file reached" if offset >= __reading.size

    text = @__stream.string.byteslice(offset, length).b
    buffer.nil? ? text : Convert.to_str(buffer).replace(text)
  end

  def sysread(length = nil, buffer = nil)
    text = read(length, buffer)
    raise EOFError, "end of file reached" if text.nil?

    text
  end
  alias readpartial sysread

  def read_nonblock(length, buffer = nil, exception: true)
    __read(length, buffer) || (raise EOFError, "end of file reached" if exception)
  end

  def getc
    stream = __reading
    stream.take(stream.character_length, stream.encoding) if stream.position < stream.size
  end

  def getbyte
    stream = __reading
    stream.string.getbyte((stream.position += 1) - 1) if stream.position < stream.size
  end

  def readchar = __send__(:getc) || raise(EOFError, "end of file reached")
  def readbyte = getbyte || raise(EOFError, "end of file reached")

  def ungetc(character)
    stream = __reading
    stream.check_modifiable
    return if character.nil? || stream.string.nil?
    return stream.unread(stream.bytes_of_code(Convert.to_c_int(character))) if Primitive.integer?(character)

    text = Convert.to_str(character)
    own = Primitive.string_encoding(stream.string)
    is_ready = own == Primitive.string_encoding(text) || own == Encodings::BINARY
    stream.unread(is_ready ? text : stream.recoded(text, own) || text)
  end

  def ungetbyte(byte)
    stream = __reading
    return stream.check_modifiable if byte.nil?

    byte = Primitive.string_from_byte(byte & 255, Encodings::BINARY) if Primitive.integer?(byte)
    stream.unread(Convert.to_str(byte))
  end

  def gets(separator = undefined, limit = undefined, chomp: false)
    stream = __reading
    separator, limit = Input.line_arguments(separator, limit)
    separator = stream.separator_for(separator)
    return stream.string && Primitive.string_buffer(0, stream.encoding) if limit == 0

    line = stream.line(separator, limit, chomp)
    Primitive.set_caller_frame_local(LAST_LINE, line)
    line
  end

  def readline(*arguments, **options) = gets(*arguments, **options) || raise(EOFError, "end of file reached")

  def each_line(*arguments, chomp: false)
    stream = __reading
    return to_enum(:each_line, *arguments, **(chomp ? { chomp: } : {})) unless block_given?

    separator, limit = Input.loop_arguments(arguments, "each_line")
    separator = stream.separator_for(separator)
    while (line = stream.line(separator, limit, chomp))
      yield line
    end
    self
  end
  alias each each_line

  def readlines(*arguments, chomp: false)
    stream = __reading
    separator, limit = Input.loop_arguments(arguments, "readlines")
    separator = stream.separator_for(separator)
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
