class IO
  def self.new(*arguments, **options)
    if block_given?
      name = Convert.module_name(self)
      Warnings.warn("#{name}::new() does not take block; use #{name}::open() instead")
    end
    super(*arguments, **options, &nil)
  end

  def self.for_fd(descriptor, mode = nil, **options)
    Primitive.allocate(self).__attach(Opening.descriptor(descriptor, mode, options))
  end

  def self.open(*arguments, **options)
    io = Primitive.allocate(self)
    io.__send__(:initialize, *arguments, **options)
    block_given? ? Opening.closing(io) { yield io } : io
  end

  def self.sysopen(path, mode = nil, permissions = nil)
    path = Paths.coerce(path)
    Files.open(path, OpenMode.parse(mode, {}).flags, permissions)
  end

  def self.try_convert(value) = Convert.try_convert(value, IO, :to_io)

  def self.pipe(external = nil, internal = nil, **options)
    ends = Opening.pipe(self, external, internal, options)
    return ends unless block_given?

    begin
      yield ends
    ensure
      ends.each { |io| io.__stream.close }
    end
  end

  def self.read(path, length = nil, offset = nil, **options)
    offset = Convert.to_long(offset) unless offset.nil?
    raise ArgumentError, "negative offset #{offset} given" if offset && offset < 0

    length = Input.length(length) unless length.nil?
    Opening.temporarily(path, options, Posix::O_RDONLY) do |file|
      file.seek(offset) if offset
      file.__read(length)
    end
  end

  def self.binread(path, length = nil, offset = nil)
    Opening.temporarily(path, { binmode: true }, Posix::O_RDONLY) do |file|
      file.seek(offset) unless offset.nil?
      file.__read(length)
    end
  end

  def self.write(path, content, offset = nil, **options) = Opening.write(path, content, offset, options, false)
  def self.binwrite(path, content, offset = nil, **options) = Opening.write(path, content, offset, options, true)

  def self.readlines(path, *arguments, chomp: false, **options)
    path = Paths.coerce(path)
    separator, limit = Input.loop_arguments(arguments, "readlines")
    Opening.temporarily(path, options, Posix::O_RDONLY) { |file| file.readlines(separator, limit, chomp:) }
  end

  def self.foreach(path, *arguments, chomp: false, **options)
    return Enumerators.unsized(self, :foreach, path, *arguments, chomp:, **options) unless block_given?

    path = Paths.coerce(path)
    separator, limit = Input.loop_arguments(arguments, "foreach")
    Opening.temporarily(path, options, Posix::O_RDONLY) do |file|
      stream = file.__stream
      while (line = stream.next_line(separator, limit, chomp))
        yield line
      end
    end
    Primitive.set_caller_frame_local(LAST_LINE, nil)
  end

  def self.popen(*arguments, **options, &block) = PipedCommand.open(self, arguments, options, &block)
  def self.copy_stream(source, target, length = nil, offset = nil) = StreamCopying.copy(source, target, length, offset)

  def self.select(readers, writers = nil, failing = nil, timeout = nil)
    Selection.wait(readers, writers, failing, timeout)
  end

  def initialize(descriptor, mode = nil, **options)
    __attach(Opening.descriptor(descriptor, mode, options))
  end

  def initialize_copy(other)
    __attach(Opening.duplicate(Opening.to_io(other).__stream)) unless Primitive.same?(self, other)
    self
  end

  def reopen(target, mode = undefined, **options)
    other = Convert.try_convert(target, IO, :to_io) if Primitive.undefined?(mode) && options.empty?
    return Opening.redirect(self, other) if other

    Primitive.check_frozen(self)
    path = Paths.coerce(target)
    mode = nil if Primitive.undefined?(mode)
    @__stream ? Opening.redirect_to_file(@__stream, path, mode, options) : __attach(Opening.file(path, mode, options))
    self
  end

  def close_read
    stream = __stream
    return if stream.closed?

    if stream.writer
      writing = stream.writer.__stream
      writing.pid, stream.pid = stream.pid, nil
      __attach(writing)
    elsif stream.writable
      raise IOError, "closing non-duplex IO for reading" unless stream.duplex
    end
    stream.close
    nil
  end

  def close_write
    stream = __stream
    writing = __write_stream
    return if writing.closed?
    raise IOError, "closing non-duplex IO for writing" if writing.readable && !writing.duplex

    stream.writer = nil
    writing.close if writing.writable
    nil
  end

  def binmode
    __open_stream.enter_binary_mode
    __write_stream.enter_binary_mode
    self
  end

  def binmode? = __open_stream.binary ? true : false

  def external_encoding
    stream = __stream
    stream.writable && !stream.closed? ? stream.external : stream.source_encoding
  end

  def internal_encoding = __stream.internal

  def set_encoding(external, internal = nil, **options)
    OpenMode.new.change_encodings(__open_stream, external, internal, options)
    self
  end

  def set_encoding_by_bom
    stream = __open_stream
    raise ArgumentError, "ASCII incompatible encoding needs binmode" unless stream.binary
    raise ArgumentError, "encoding conversion is set" if stream.internal
    unless stream.external.nil? || Primitive.same?(stream.external, Encoding::BINARY)
      raise ArgumentError, "encoding is set to #{stream.external} already"
    end

    encoding = OpenMode.strip_byte_order_mark(stream) if stream.readable
    stream.set_encodings(encoding, nil, nil) if encoding
    encoding
  end
end

module Kernel
  module_function

  def open(*arguments, **options, &block)
    if arguments.empty? || !Convert.responds?(arguments[0], :to_open)
      raise Errors.arity(arguments.size, 1, 3) unless Bounds.within?(arguments.size, 1, 3)

      return File.open(Paths.coerce(arguments[0]), *arguments.drop(1), **options, &block)
    end
    io = arguments.shift.to_open(*arguments, **options)
    block ? Opening.closing(io) { yield io } : io
  end

  def select(readers, writers = nil, failing = nil, timeout = nil) = Selection.wait(readers, writers, failing, timeout)
  def syscall(number, *arguments) = Unbuffered.system_call(number, arguments)
  def test(command, *files) = TestCommands.run(command, files)
  def gets(...) = ARGF.gets(...)
  def readline(...) = ARGF.readline(...)
  def readlines(...) = ARGF.readlines(...)
end
