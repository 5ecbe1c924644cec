class IO
  def stat = File::Stat.__new(Status.of_stream(__stream))

  def fsync = __synchronize(false)
  def fdatasync = __synchronize(true)

  def __synchronize(only_data)
    stream = __write_stream
    stream.flush
    return stream.check(stream.in_background { Primitive.background_sync(_1, only_data) }) if Stream.shared?

    stream.check(only_data ? Primitive.sys_fdatasync(stream.descriptor) : Primitive.sys_fsync(stream.descriptor))
  end

  def autoclose? = Primitive.channel_autoclose(__open_stream.channel)

  def autoclose=(flag)
    Primitive.channel_set_autoclose(__open_stream.channel, flag)
  end

  def close_on_exec?
    [__write_stream, __stream].all? { |stream| Unbuffered.control(stream, Posix::F_GETFD, 0) & Posix::FD_CLOEXEC != 0 }
  end

  def close_on_exec=(flag)
    bits = flag ? Posix::FD_CLOEXEC : 0
    [__write_stream, __stream].each { |stream| Unbuffered.control(stream, Posix::F_SETFD, bits) }
    nil
  end

  def timeout = __stream.timeout

  def timeout=(duration)
    Intervals.nanoseconds(duration) unless duration.nil?
    __stream.timeout = duration
  end

  def fcntl(command, argument = nil)
    command = Convert.to_c_int(command)
    Unbuffered.with_argument(argument) { |value| Unbuffered.control(__stream, command, value) }
  end

  def ioctl(request, argument = nil)
    request = Convert.to_long(request)
    stream = __stream
    Unbuffered.with_argument(argument) { |value| stream.check(Primitive.sys_ioctl(stream.descriptor, request, value)) }
  end

  def advise(advice, offset = 0, length = 0) = Unbuffered.advise(__write_stream, advice, offset, length)
  def sysread(length, buffer = nil) = Unbuffered.read(self, length, buffer)
  def syswrite(value) = Unbuffered.write(__write_stream, Convert.to_s(value))
  def sysseek(offset, whence = SEEK_SET) = Unbuffered.seek(__stream, Convert.to_long(offset), Input.whence(whence))
  def pread(length, offset, buffer = nil) = Unbuffered.read_at(self, length, offset, buffer)
  def pwrite(value, offset) = Unbuffered.write_at(__write_stream, Convert.to_s(value), Convert.to_long(offset))

  def read_nonblock(length, buffer = nil, exception: true)
    Unbuffered.try_read(self, Input.length(length), Input.buffer(buffer), Convert.flag(exception, "exception"))
  end

  def write_nonblock(value, exception: true)
    Unbuffered.try_write(self, __write_stream, Convert.to_s(value), Convert.flag(exception, "exception"))
  end

  # These two give a negated errno where they would have to wait.

  def __read_at_once(stream, length)
    Unbuffered.stop_blocking(stream)
    stream.read_once(length)
  end

  def __write_at_once(stream, string)
    Unbuffered.stop_blocking(stream)
    Primitive.sys_write(stream.descriptor, string, -1)
  end

  def wait_readable(timeout = nil)
    return true if __read_stream.unread > 0

    self if Scheduler.wait_for_stream(__stream, READABLE, timeout)
  end

  def wait_writable(timeout = nil)
    __write_stream.check_writable
    self if Scheduler.wait_for_stream(__write_stream, WRITABLE, timeout)
  end

  def wait_priority(timeout = nil)
    return true if __read_stream.unread > 0

    self if Scheduler.wait_for_stream(__stream, PRIORITY, timeout)
  end

  def wait(*arguments) = Selection.wait_for_one(self, arguments)
end
