class IO
  def __read_stream
    stream = __stream
    stream.check_readable
    stream
  end

  def __byte_stream
    stream = __stream
    stream.check_bytes_readable
    stream
  end

  def read(length = nil, buffer = nil)
    return Input.deliver(__read_stream.read_all, Input.buffer(buffer), true) if Primitive.nil?(length)

    length = Input.length(length)
    buffer = Input.buffer(buffer)
    Strings.check_size(length) if length > Stream::LARGEST_READ
    bytes = Input.deliver(__byte_stream.read_bytes(length), buffer)
    bytes unless length > 0 && bytes.empty?
  end
  alias __read read

  def readpartial(length, buffer = nil)
    length = Input.length(length)
    buffer = Input.buffer(buffer)
    stream = __byte_stream
    bytes = length == 0 || stream.unread > 0 ? stream.take_bytes(length) : Input.read_directly(stream, length)
    Input.require_some(Input.deliver(bytes, buffer), length)
  end

  def gets(separator = undefined, limit = undefined, chomp: false, **)
    line = Input.line(__stream, separator, limit, chomp)
    Primitive.set_caller_frame_local(LAST_LINE, line)
    line
  end

  def readline(separator = undefined, limit = undefined, chomp: false)
    line = Input.line(__stream, separator, limit, chomp)
    Primitive.set_caller_frame_local(LAST_LINE, line)
    line or raise Input.end_of_file
  end

  def each_line(*arguments, chomp: false, **)
    return Enumerators.unsized(self, :each_line, *arguments, chomp:) unless block_given?

    separator, limit = Input.loop_arguments(arguments, "each_line")
    stream = __stream
    while (line = stream.next_line(separator, limit, chomp))
      yield line
    end
    self
  end
  alias each each_line

  def readlines(*arguments, chomp: false, **)
    separator, limit = Input.loop_arguments(arguments, "readlines")
    stream = __stream
    lines = []
    while (line = stream.next_line(separator, limit, chomp))
      lines << line
    end
    lines
  end

  def getbyte = Primitive.channel_try_byte(@__channel) || __stream.read_byte
  def getc = __stream.read_character
  def readbyte = __stream.read_byte || raise(Input.end_of_file)
  def readchar = __stream.read_character || raise(Input.end_of_file)

  def each_byte
    return Enumerators.unsized(self, :each_byte) unless block_given?

    while (byte = Primitive.channel_try_byte(@__channel) || __stream.read_byte)
      yield byte
    end
    self
  end

  def each_char
    return Enumerators.unsized(self, :each_char) unless block_given?

    while (character = __stream.read_character)
      yield character
    end
    self
  end

  def each_codepoint
    return Enumerators.unsized(self, :each_codepoint) unless block_given?

    while (code = __stream.read_codepoint)
      yield code
    end
    self
  end

  def ungetbyte(value)
    stream = __byte_stream
    return if Primitive.nil?(value)

    stream.push_back(Primitive.integer?(value) ? (value & 0xff).chr : Convert.to_str(value))
    nil
  end

  def ungetc(value)
    stream = __read_stream
    string = Primitive.integer?(value) ? Input.character(value, stream.read_encoding) : Convert.to_str(value)
    stream.push_back_text(string)
    @__channel = nil if stream.pushed # shortcuts would take the bytes that follow it
    nil
  end

  def eof? = !(__read_stream.pushed || __stream.available?(1))
  alias eof eof?

  def lineno = __read_stream.lineno

  def lineno=(number)
    __read_stream.lineno = Convert.to_c_int(number)
  end

  def pos
    stream = __open_stream
    stream.drain
    stream.check(Primitive.sys_lseek(stream.descriptor, 0, SEEK_CUR), "rb_io_tell") - stream.unread
  end
  alias tell pos

  def pos=(offset)
    offset = Convert.to_long(offset)
    __stream.seek(offset, SEEK_SET, "rb_io_set_pos")
  end

  def seek(offset, whence = SEEK_SET)
    whence = Input.whence(whence)
    offset = Convert.to_long(offset)
    __stream.seek(offset, whence, "rb_io_seek")
    0
  end

  def rewind
    stream = __stream
    stream.seek(0, SEEK_SET, "rb_io_rewind")
    stream.lineno = 0
  end
end

module Internal
  # The arguments and results of the reading methods.
  module Input
    def self.end_of_file = EOFError.new("end of file reached")

    def self.length(value)
      length = Convert.to_long(value)
      raise ArgumentError, "negative length #{length} given" if length < 0

      length
    end

    def self.character(code, encoding)
      code == -1 || code == -2 ? (code & 0xff).chr : code.chr(encoding)
    end

    def self.whence(value)
      case value
      when :SET then IO::SEEK_SET
      when :CUR then IO::SEEK_CUR
      when :END then IO::SEEK_END
      when :DATA then IO::SEEK_DATA
      when :HOLE then IO::SEEK_HOLE
      else Convert.to_c_int(value)
      end
    end

    def self.buffer(value)
      return if Primitive.nil?(value)

      buffer = Convert.to_str(value)
      Primitive.check_frozen(buffer)
      buffer
    end

    # Puts what was read into the caller's buffer, if there is one. Raw bytes leave its encoding alone.
    def self.deliver(string, buffer, as_text = false)
      return string unless buffer

      buffer.replace(as_text ? string : string.force_encoding(buffer.encoding))
    end

    def self.require_some(bytes, length)
      raise end_of_file if length > 0 && bytes.empty?

      bytes
    end

    def self.read_directly(stream, length, function = "io_getpartial", position = -1)
      Strings.check_size(length)
      stream.check(stream.blocking(false) { stream.read_once(length, position) }, function)
    end

    def self.line(stream, separator, limit, chomp)
      return stream.next_line($/, -1, chomp) if Primitive.undefined?(separator)

      stream.next_line(*line_arguments(separator, limit), chomp)
    end

    def self.line_arguments(separator = undefined, limit = undefined)
      return [$/, -1] if Primitive.undefined?(separator)

      if !Primitive.undefined?(limit)
        separator = Convert.to_str(separator) unless Primitive.nil?(separator)
        [separator, Primitive.nil?(limit) ? -1 : Convert.to_long(limit)]
      elsif Primitive.nil?(separator)
        [nil, -1]
      else
        string = Convert.try_str(separator)
        string ? [string, -1] : [$/, Convert.to_long(separator)]
      end
    end

    def self.loop_arguments(arguments, method_name)
      raise Errors.arity(arguments.size, 0, 2) if arguments.size > 2

      pair = line_arguments(*arguments)
      raise ArgumentError, "invalid limit: 0 for #{method_name}" if pair[1] == 0

      pair
    end
  end
end
