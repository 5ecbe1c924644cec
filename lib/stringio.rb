# autoload: Internal::Library_stringio

module Internal
  # What a StringIO shares with its copies.
  class StringStream
    attr_accessor :string, :position, :line_number, :is_appending, :chosen_encoding, :can_read, :can_write

    def initialize
      @position = @line_number = 0
    end

    def size = @string ? @string.bytesize : 0
    def encoding = @chosen_encoding || (@string.nil? ? Encodings.external : Primitive.string_encoding(@string))

    def take(count, encoding)
      text = Primitive.string_byteslice(@string, @position, count)
      Primitive.string_set_encoding(text, encoding)
      @position += count
      text
    end

    def check_modifiable
      return if @string.nil?
      raise IOError, "not modifiable string" if Primitive.frozen?(@string)

      Primitive.check_frozen(@string) # a chilled literal may warn
    end

    def write(text)
      string = @string or return 0
      return write_anywhere(text) unless @position == string.bytesize && !Primitive.frozen?(string)

      own = Primitive.string_encoding(string)
      is_plain = Primitive.string_encoding(text) == own ||
                 (own <= Encodings::US_ASCII && Primitive.string_is_ascii(text))
      return write_anywhere(text) unless is_plain && (@chosen_encoding.nil? || @chosen_encoding == own)

      count = text.bytesize
      Primitive.check_frozen(string) if count > 0
      Primitive.string_append_slice(string, text, 0, count)
      @position += count
      count
    end

    def write_anywhere(text)
      text = converted(text) unless Primitive.string_encoding(text) == encoding
      count = text.bytesize
      return 0 if count == 0

      check_modifiable
      @position = size if @is_appending
      raise ArgumentError, "string size too big" if @position > StringIO::MAX_LENGTH - count

      if @position == size
        append(text)
      else
        resize(@position) if @position > size
        Primitive.string_splice(@string, @position, count < size - @position ? count : size - @position, text)
      end
      @position += count
      count
    end

    def append(text)
      is_raw = encoding == Encodings::BINARY || Primitive.string_encoding(text) == Encodings::BINARY
      is_raw ? Primitive.string_append_slice(@string, text, 0, text.bytesize) : Strings.append(@string, text)
    end

    def converted(text)
      raw = [Encodings::BINARY, Encodings::US_ASCII]
      return text if raw.include?(encoding)

      recoded(text, encoding) || (raw.include?(Primitive.string_encoding(text)) ? text : compatible(text))
    end

    # nil if the text has no form in that encoding.
    def recoded(text, target)
      return if Primitive.string_encoding(text) == Encodings::BINARY && !Primitive.string_is_ascii(text)

      text.encode(Encodings.at(target))
    rescue Encoding::UndefinedConversionError, Encoding::InvalidByteSequenceError, Encoding::ConverterNotFoundError
      nil
    end

    def compatible(text)
      return text if Encoding.compatible?(Encodings.at(encoding), text)

      raise Strings.incompatible(Primitive.string_buffer(0, encoding), text)
    end

    def skip_byte_order_mark
      mark, name = OpenMode::BYTE_ORDER_MARKS.find { |bytes, _| Primitive.string_has_bytes_at(@string, 0, bytes) }
      @chosen_encoding = name && Encodings.index(name)
      return if mark.nil?

      @position = mark.bytesize
      Primitive.string_set_encoding(@string, @chosen_encoding) if @can_write && !Primitive.frozen?(@string)
      Encodings.at(@chosen_encoding)
    end

    def resize(length)
      Strings.check_size(length)
      Primitive.string_resize(@string, length)
    end

    # Overwrites the bytes before the position, and moves back to them.
    def unread(text)
      check_modifiable
      return if @string.nil? || text.empty?

      resize(@position) if @position > size
      replaced = text.bytesize < @position ? text.bytesize : @position
      @position -= replaced
      Primitive.string_splice(@string, @position, replaced, text)
      nil
    end
  end
end

class StringIO
  include Enumerable

  VERSION = "3.2.0"
  MAX_LENGTH = (1 << 63) - 1
  SEEK_SET = 0
  SEEK_CUR = 1
  SEEK_END = 2

  def self.new(*arguments, **options)
    Warnings.warn("#{self}::new() does not take block; use #{self}::open() instead") if block_given?
    super(*arguments, **options, &nil)
  end

  def self.open(*arguments, **options)
    io = new(*arguments, **options)
    return io unless block_given?

    begin
      yield io
    ensure
      io.__finalize
    end
  end

  def initialize(string = undefined, mode = undefined, **options)
    has_only_string = !Primitive.undefined?(string) && Primitive.undefined?(mode)
    mode = nil if Primitive.undefined?(mode)
    mode = Convert.try_int(mode) || Convert.to_str(mode) unless mode.nil? || Primitive.string?(mode)
    parsed = OpenMode.parse(mode, options, nil, Posix::O_RDWR) unless mode.nil? && options.empty?
    string = Primitive.undefined?(string) ? Primitive.string_buffer(0, Encodings.external) : string
    string = Convert.to_str(string) unless string.nil?
    is_frozen = !string.nil? && Primitive.frozen?(string)
    flags = parsed&.given ? parsed.flags : is_frozen ? Posix::O_RDONLY : Posix::O_RDWR
    __open(string, flags, is_frozen)
    if has_only_string && string
      @__stream.chosen_encoding = Primitive.string_encoding(string)
    elsif (encoding = parsed&.external && (parsed.internal || parsed.external))
      @__stream.chosen_encoding = Encodings.index(encoding)
    end
    @__stream.skip_byte_order_mark if parsed&.by_mark && string
    self
  end

  alias __initialize initialize

  def __open(string, flags, is_frozen)
    access = flags & Posix::O_ACCMODE
    raise Errno::EACCES if is_frozen && access != Posix::O_RDONLY

    if string && flags & Posix::O_TRUNC != 0
      Primitive.check_frozen(string)
      Primitive.string_resize(string, 0)
    end
    stream = @__stream ||= StringStream.new
    stream.string = string
    stream.position = stream.line_number = 0
    stream.chosen_encoding = nil
    stream.is_appending = flags & Posix::O_APPEND != 0
    @__readable = stream.can_read = access != Posix::O_WRONLY
    @__writable = stream.can_write = access != Posix::O_RDONLY
  end

  def __finalize
    __stream.string = nil
    @__readable = @__writable = __stream.can_read = __stream.can_write = false
  end

  def __stream
    Primitive.check_frozen(self)
    @__stream || raise(IOError, "uninitialized stream")
  end

  def __reading = __stream.can_read && @__readable ? @__stream : raise(IOError, "not opened for reading")
  def __writing = __stream.can_write && @__writable ? @__stream : raise(IOError, "not opened for writing")
  def __access = [@__readable, @__writable]

  def initialize_copy(other)
    other = Primitive.kind_of?(other, StringIO) ? other : Convert.convert(other, StringIO, :to_strio)
    @__stream = other.__stream
    @__readable, @__writable = other.__access
    self
  end

  def reopen(*arguments, **options)
    Primitive.check_frozen(self)
    if arguments.size == 1 && !Primitive.string?(arguments[0])
      initialize_copy(arguments[0])
    else
      __stream
      __initialize(*arguments, **options)
    end
    self
  end

  def string = __stream.string

  def string=(string)
    string = Convert.to_str(string)
    __stream.string = string
    @__stream.position = @__stream.line_number = 0
    @__stream.is_appending = false
    @__stream.can_read = true
    @__stream.can_write = !Primitive.frozen?(string)
  end

  def lineno = __stream.line_number
  def pos = __stream.position
  def size = __stream.size
  def eof? = __reading.position >= @__stream.size
  alias tell pos
  alias length size
  alias eof eof?

  def lineno=(number)
    __stream.line_number = Convert.to_long(number)
  end

  def pos=(position)
    position = Convert.to_word(position)
    raise Errno::EINVAL if position < 0

    __stream.position = position
  end

  def rewind = __stream.position = @__stream.line_number = 0

  def seek(offset, whence = SEEK_SET)
    offset = Convert.to_long(offset)
    raise IOError, "closed stream" if closed?

    whence = whence.nil? ? SEEK_SET : Convert.to_long(whence)
    raise Errno::EINVAL, "invalid whence" unless Bounds.within?(whence, SEEK_SET, SEEK_END)

    self.pos = [0, @__stream.position, @__stream.size][whence] + offset
    0
  end

  def close
    @__readable = @__writable = false if __stream
    nil
  end

  def close_read
    raise IOError, "closing non-duplex IO for reading" unless __stream.can_read

    @__readable = false
    nil
  end

  def close_write
    raise IOError, "closing non-duplex IO for writing" unless __stream.can_write

    @__writable = false
    nil
  end

  def closed? = closed_read? && closed_write?
  def closed_read? = !(__stream.can_read && @__readable)
  def closed_write? = !(__stream.can_write && @__writable)

  def write(*values)
    return __writing.write(Convert.to_s(values[0])) if values.size == 1

    total = index = 0
    while index < values.size
      total += __writing.write(Convert.to_s(values[index]))
      index += 1
    end
    total
  end

  def syswrite(value) = write(value)
  def write_nonblock(value, exception: true) = write(value)
  def puts(*values) = Output.puts(self, values)
  def print(*values) = Output.print(self, values)

  def <<(value)
    write(value)
    self
  end

  def printf(*arguments)
    write(Format.render(Convert.to_str(arguments.shift), arguments)) unless arguments.empty?
    nil
  end

  def putc(character)
    stream = __writing
    stream.check_modifiable
    if Primitive.string?(character)
      stream.write(character[0, 1])
    else
      stream.write(Primitive.string_from_byte(Convert.to_c_int(character) & 255, Encodings::BINARY))
    end
    character
  end

  def truncate(length)
    stream = __writing
    length = Convert.to_long(length)
    raise Errno::EINVAL, "negative length" if length < 0

    stream.check_modifiable
    stream.resize(length) if stream.string
    0
  end

  def external_encoding = Encodings.at(__stream.encoding)
  def internal_encoding = nil

  def set_encoding(external, _internal = nil, _options = nil)
    external = external.partition(":").first if Primitive.string?(external)
    encoding = __stream.chosen_encoding = external.nil? ? Encodings.external : Encodings.index(external)
    string = @__stream.string
    is_fixed = string.nil? || closed_write? || Primitive.frozen?(string) || Primitive.string_is_chilled(string)
    Primitive.string_set_encoding(string, encoding) unless is_fixed
    self
  end

  def binmode
    __stream.chosen_encoding = Encodings::BINARY
    string = @__stream.string
    Primitive.string_set_encoding(string, Encodings::BINARY) if string && !closed_write? && !Primitive.frozen?(string)
    self
  end

  def set_encoding_by_bom = __stream.string && @__stream.skip_byte_order_mark
  def inspect = Convert.any_to_s(self)
  def flush = __stream && self
  def fsync = __stream && 0
  def sync = __stream && true
  def isatty = __stream && false
  def pid = __stream && nil
  def fileno = __stream && nil
  def fcntl(*) = raise(NotImplementedError, "fcntl() function is unimplemented on this machine")
  alias tty? isatty

  def sync=(flag)
    __stream && flag
  end
end
