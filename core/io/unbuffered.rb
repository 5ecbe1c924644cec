# autoload: Internal::Unbuffered
module Internal
  # The methods of IO that go straight to the descriptor.
  module Unbuffered
    ADVICE = {
      normal: Posix::POSIX_FADV_NORMAL, sequential: Posix::POSIX_FADV_SEQUENTIAL, random: Posix::POSIX_FADV_RANDOM,
      willneed: Posix::POSIX_FADV_WILLNEED, dontneed: Posix::POSIX_FADV_DONTNEED, noreuse: Posix::POSIX_FADV_NOREUSE
    }

    # Room for whatever `fcntl` or `ioctl` writes into a String.
    ARGUMENT_SIZE = 256

    WAITING_LOCKS = [Posix::F_SETLKW, Posix::F_OFD_SETLKW]

    def self.control(stream, command, argument)
      if Stream.shared? && WAITING_LOCKS.include?(command) && Primitive.string?(argument)
        return stream.check(stream.in_background { |target| Primitive.background_lock(target, command, argument) })
      end

      stream.check(Posix.restarting { Primitive.sys_fcntl(stream.descriptor, command, argument) })
    end

    def self.with_argument(argument)
      return yield 0 unless argument
      return yield 1 if Primitive.same?(argument, true)

      string = Convert.try_str(argument) or return yield Convert.to_long(argument)
      Primitive.check_frozen(string)
      copy = string.b << ("\0" * Bounds.max(ARGUMENT_SIZE - string.bytesize, 1))
      result = yield copy
      Input.deliver(copy.byteslice(0, Bounds.max(string.bytesize, ARGUMENT_SIZE)), string)
      result
    end

    def self.system_call(number, arguments)
      raise ArgumentError, "too many arguments for syscall" if arguments.size > 6

      operands = arguments.map { |value| Primitive.string?(value) ? +value : Convert.to_long(value) }
      Posix.check(Primitive.sys_call(Convert.to_long(number), operands), "syscall")
    end

    def self.advise(stream, advice, offset, length)
      raise Errors.wrong_type(advice, "Symbol") unless Primitive.symbol?(advice)

      number = ADVICE[advice] or raise NotImplementedError, "Unsupported advice: #{advice.inspect}"
      offset, length = Convert.to_long(offset || 0), Convert.to_long(length || 0)
      stream.check(Primitive.sys_fadvise(stream.descriptor, offset, length, number))
      nil
    end

    def self.read(io, length, buffer)
      length = Convert.to_long(length)
      raise ArgumentError, "negative string size (or size too big)" if length < 0

      buffer = Input.buffer(buffer)
      return buffer || "".b if length == 0

      stream = io.__byte_stream
      raise IOError, "sysread for buffered IO" if stream.unread > 0

      Input.require_some(Input.deliver(Input.read_directly(stream, length, "rb_io_sysread"), buffer), length)
    end

    def self.read_at(io, length, offset, buffer)
      length, offset = Convert.to_long(length), Convert.to_long(offset)
      raise ArgumentError, "negative string size (or size too big)" if length < 0

      buffer = Input.buffer(buffer)
      return buffer || "".b if length == 0

      stream = io.__byte_stream
      stream.check(-Posix::EINVAL, "rb_io_pread") if offset < 0
      Input.deliver(Input.require_some(Input.read_directly(stream, length, "rb_io_pread", offset), length), buffer)
    end

    def self.write(stream, string)
      stream.check_writable
      Warnings.warn("syswrite for buffered IO") if Primitive.channel_unwritten(stream.channel) > 0
      write_once(stream, string, -1)
    end

    def self.write_at(stream, string, offset)
      stream.check_writable
      stream.check(-Posix::EINVAL, "rb_io_pwrite") if offset < 0
      write_once(stream, string, offset)
    end

    def self.write_once(stream, string, position)
      if position < 0 && string.bytesize > Posix::PIPE_BUF && stream.may_stall? && !stream.hook(:io_write)
        return stream.check(stream.in_background { |target| Primitive.background_write(target, string) })
      end

      stream.check(stream.blocking(true) { stream.write_once(string, position) })
    end

    def self.seek(stream, offset, whence)
      descriptor = stream.descriptor
      raise IOError, "sysseek for buffered IO" if stream.unread > 0 || stream.pushed

      Warnings.warn("sysseek for buffered IO") if Primitive.channel_unwritten(stream.channel) > 0
      stream.check(Primitive.sys_lseek(descriptor, offset, whence), "rb_io_sysseek")
    end

    def self.stop_blocking(stream)
      control(stream, Posix::F_SETFL, control(stream, Posix::F_GETFL, 0) | Posix::O_NONBLOCK)
    end

    def self.try_read(io, length, buffer, raising)
      stream = io.__byte_stream
      return Input.deliver(stream.take_bytes(length), buffer) if length == 0 || stream.unread > 0

      bytes = io.__read_at_once(stream, length)
      if Primitive.same?(bytes, -Posix::EAGAIN)
        return raising ? raise(IO::EAGAINWaitReadable, "read would block") : :wait_readable
      end

      bytes = Input.deliver(stream.check(bytes), buffer)
      Input.require_some(bytes, length) if raising || !bytes.empty?
    end

    def self.try_write(io, stream, string, raising)
      stream.check_writable
      stream.drain
      count = io.__write_at_once(stream, string)
      return stream.check(count) unless count == -Posix::EAGAIN

      raising ? raise(IO::EAGAINWaitWritable, "write would block") : :wait_writable
    end
  end
end
