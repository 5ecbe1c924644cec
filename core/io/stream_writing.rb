module Internal
  class Stream
    NO_SHORTCUT = -2
    ANY_ENCODING = -1
    UNLIMITED = 1 << 30

    def check_writable
      descriptor
      raise IOError, "not opened for writing" unless @writable

      give_back_input if Primitive.channel_unread(@channel) > 0
    end

    # With `more`, the String waits in the buffer for the next one, so that both take one system call.
    def write(string, more = false)
      check_writable
      string = encode(string) if @external || @conversion || @text
      if !(more || buffered?) || @write_lock&.locked? || !Primitive.channel_append(@channel, string)
        send_out(string)
      elsif !more && !@conversion && !@text
        Primitive.channel_set_shortcut(@channel, converts_output? ? @external_index : ANY_ENCODING)
      end
      Primitive.string_bytesize(string)
    end

    def drain(function = "rb_io_flush_raw")
      send_out("", function) if Primitive.channel_unwritten(@channel) > 0
    end

    def flush
      descriptor
      drain
      give_back_input if Primitive.channel_unread(@channel) > 0
    end

    def encode(string)
      return string.encode(@external, **@conversion) if converts_output?
      if @text && !string.encoding.ascii_compatible?
        raise ArgumentError, "ASCII incompatible string written for text mode IO without encoding conversion: " \
                             "#{string.encoding}"
      end

      @conversion ? string.encode(string.encoding, **@conversion) : string
    end

    # Writes what is buffered, and then these bytes.
    def send_out(string, function = "rb_sys_fail_on_write")
      return write_all(string, function) unless Stream.shared?

      # Another thread's write must not land in the middle of this one.
      leave_shortcut
      @write_lock ||= Lock.new
      @write_lock.held? ? write_all(string, function) : @write_lock.hold { write_all(string, function) }
    end

    def forget_device
      @terminal = @is_file = @pushed = nil
      leave_shortcut
    end

    private

    def converts_output? = @external && (@internal || !Primitive.same?(@external, Encoding::BINARY))

    def buffered?
      return false if @sync

      @terminal = Primitive.sys_isatty(descriptor) if @terminal.nil?
      !@terminal
    end

    def write_all(string, function)
      offset = 0
      while offset < Primitive.string_bytesize(string) || Primitive.channel_unwritten(@channel) > 0
        descriptor
        offset = check(write_some(string, offset), function)
      end
    end

    # The new offset. A blocking pipe that is ready is only sure to take PIPE_BUF at once.
    def write_some(string, offset)
      return write_by_hook(string, offset) if hook(:io_write)

      limit = may_stall? ? Posix::PIPE_BUF : UNLIMITED
      is_long = limit < UNLIMITED && Primitive.string_bytesize(string) - offset > limit
      if is_long && !@timeout && Primitive.channel_unwritten(@channel) == 0
        count = in_background { |target| Primitive.background_write(target, string.byteslice(offset, LARGEST_READ)) }
        return count < 0 ? count : offset + count
      end

      blocking(true) { Primitive.channel_write(@channel, string, offset, limit) }
    end

    def write_by_hook(string, offset)
      buffered = Primitive.channel_output(@channel)
      count = blocking(true) { write_once(buffered + string.byteslice(offset, LARGEST_READ).b) }
      return count if count < 0

      Primitive.channel_drop_output(@channel, count)
      offset + Bounds.max(count - buffered.bytesize, 0)
    end
  end
end
