module Internal
  module CAPI
    # The FMODE_ flags of ruby/io.h.
    IO_READABLE = 0x1
    IO_WRITABLE = 0x2
    IO_BINARY = 0x4
    IO_SYNC = 0x8
    IO_DUPLEX = 0x20
    IO_APPEND = 0x40
    IO_TEXT = 0x1000
    IO_EXTERNAL = 0x10000

    def self.rb_io_get_io(value) = Opening.to_io(value)
    def self.rb_io_check_io(value) = IO.try_convert(value)
    def self.rb_io_get_write_io(io) = io.__stream.writer || io
    def self.rb_io_path(io) = io.__stream.path&.dup
    def self.rb_io_closed_p(io) = io.__stream.closed?
    def self.rb_io_timeout(io) = io.__stream.timeout

    def self.rb_io_set_timeout(io, timeout)
      io.timeout = timeout
      io
    end

    def self.rb_io_taint_check(io)
      Primitive.check_frozen(io)
      io
    end

    #: (VALUE) -> int
    def self.rb_io_descriptor(io)
      return io.__stream.descriptor if Primitive.kind_of?(io, IO)

      Convert.responds?(io, :fileno) ? Convert.to_c_int(io.fileno) : Opening.to_io(io).__stream.descriptor
    end

    #: (VALUE) -> int
    def self.rb_io_mode(io) = io_mode(io.__open_stream)

    def self.io_mode(stream)
      mode = Primitive.channel_autoclose(stream.channel) ? 0 : IO_EXTERNAL
      mode |= IO_READABLE if stream.readable
      mode |= IO_WRITABLE if stream.writable
      mode |= IO_BINARY if stream.binary
      mode |= IO_SYNC if stream.sync
      mode |= IO_DUPLEX if stream.duplex
      mode |= IO_APPEND if stream.appending
      stream.text ? mode | IO_TEXT : mode
    end

    # Room for a struct, and then the fields of `rb_io_t`.
    def self.io_facts(io, size)
      raise Errors.wrong_type(io, "File") unless Primitive.kind_of?(io, IO)

      stream = io.__stream
      [stream.c_view ||= "\0".b * size, Primitive.channel_descriptor(stream.channel), io_mode(stream), stream.path,
       stream.pid || 0, stream.lineno, stream.writer || false]
    end

    def self.io_check_readable(io) = io.__open_stream.check_readable
    def self.io_check_writable(io) = io.__open_stream.check_writable
    def self.io_unread(io) = io.__open_stream.unread

    def self.io_open_descriptor(klass, descriptor, mode, path, timeout, external, internal)
      stream = Stream.new(descriptor, mode & IO_READABLE != 0, mode & IO_WRITABLE != 0, path && Convert.to_str(path).dup)
      Primitive.channel_set_autoclose(stream.channel, mode & IO_EXTERNAL == 0)
      stream.enter_binary_mode if mode & IO_BINARY != 0
      stream.set_encodings(external, internal, nil) if external
      stream.sync = mode & IO_SYNC != 0
      stream.appending = mode & IO_APPEND != 0
      stream.timeout = timeout
      klass.__wrap(stream)
    end
  end

  class Stream
    attr_accessor :c_view
  end
end
