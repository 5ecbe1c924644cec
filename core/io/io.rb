class IO
  include Enumerable
  include FileConstants

  Primitive.define_system_constants(self, :seeks, "")
  READABLE = 1
  PRIORITY = 2
  WRITABLE = 4

  module WaitReadable; end
  module WaitWritable; end
  class TimeoutError < IOError; end

  def self.__wrap(stream) = Primitive.allocate(self).__attach(stream)

  def __attach(stream)
    stream.io = self
    @__stream = stream
    @__channel = stream.channel
    self
  end

  # The Stream, open or not.
  def __stream
    Primitive.check_frozen(self)
    @__stream or raise IOError, "uninitialized stream"
  end

  def __open_stream
    stream = __stream
    stream.descriptor
    stream
  end

  def __write_stream
    stream = __stream
    stream.writer ? stream.writer.__stream : stream
  end

  def fileno = __stream.descriptor
  alias to_i fileno

  def to_io = self

  def isatty = Primitive.sys_isatty(__stream.descriptor)
  alias tty? isatty

  def path = __stream.path&.dup
  alias to_path path

  def pid = __open_stream.pid

  def inspect
    stream = @__stream or return Convert.any_to_s(self)
    name = stream.path || ("fd #{stream.descriptor}" unless stream.closed?)
    "#<#{Convert.class_name(self)}:#{name}#{" " if name && stream.closed?}#{"(closed)" if stream.closed?}>"
  end

  def closed?
    stream = __stream
    stream.closed? && (!stream.writer || stream.writer.__stream.closed?)
  end

  def close
    stream = @__stream || __stream
    begin
      stream.writer&.__stream&.close
    ensure
      stream.close
    end
    nil
  end
end
