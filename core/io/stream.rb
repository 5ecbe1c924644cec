module Internal
  # The state of an IO: its Channel, modes and encodings. Here is its life; other files add reading and writing.
  class Stream
    attr_reader :channel, :readable, :writable, :sync, :external, :internal, :conversion, :signals_broken_pipe
    attr_accessor :appending, :binary, :text, :path, :pid, :lineno, :timeout, :duplex, :io

    # The IO that takes the writes of a two-way pipe.
    attr_accessor :writer

    # The fibers that a fiber scheduler keeps waiting on it, each with that scheduler, and whoever waits for them to leave.
    attr_accessor :scheduled_fibers, :closers

    # Whether a call that blocks would hold up other threads or fibers.
    def self.shared? = @shared

    def self.shared=(flag)
      @shared = flag
    end

    def initialize(descriptor, readable, writable, path = nil)
      @channel = Primitive.channel_new(descriptor)
      @readable = readable
      @writable = writable
      @path = path
      @sync = false
      @lineno = 0
    end

    def closed? = Primitive.channel_descriptor(@channel) < 0

    def descriptor
      descriptor = Primitive.channel_descriptor(@channel)
      raise IOError, "closed stream" if descriptor < 0

      descriptor
    end

    def standard? = @standard

    def make_standard
      @standard = @signals_broken_pipe = true
    end

    def set_access(readable, writable)
      @readable = readable
      @writable = writable
      leave_shortcut
    end

    def sync=(flag)
      @sync = flag
      leave_shortcut
    end

    # A nil `external` follows the default. `conversion` holds the options for String#encode, or is nil.
    def set_encodings(external, internal, conversion)
      @external = external
      @internal = internal
      @conversion = conversion
      @external_index = external&.__index
      @decodes = internal || conversion
      leave_shortcut
    end

    # Takes on another Stream's modes and encodings, for `dup` and `reopen`.
    def imitate(other)
      @readable, @writable, @appending, @sync = other.readable, other.writable, other.appending, other.sync
      @binary, @text, @duplex, @timeout = other.binary, other.text, other.duplex, other.timeout
      @path, @pid, @lineno, @signals_broken_pipe = other.path, other.pid, other.lineno, other.signals_broken_pipe
      set_encodings(other.external, other.internal, other.conversion)
      forget_device
    end

    def enter_binary_mode
      @binary = true
      @text = false
      set_encodings(Encoding::BINARY, nil, nil)
    end

    def check(result, function = nil)
      return result unless Primitive.fixnum?(result) && result < 0

      error = Posix.error(result, @path, @path && function)
      error.__end_quietly if result == -Posix::EPIPE && @signals_broken_pipe
      raise error
    end

    # The fiber scheduler, if it has this hook and the Stream is a program's IO.
    def hook(name) = (Scheduler.hook(name) if Stream.shared? && @io)

    # One system call each, or a fiber scheduler's hook in its place. A negative position is the file's own.

    def read_once(length, position = -1)
      hooks = hook(position < 0 ? :io_read : :io_pread)
      hooks ? StreamHooks.read(hooks, self, length, position) : Primitive.sys_read(descriptor, length, position)
    end

    def write_once(string, position = -1)
      hooks = hook(position < 0 ? :io_write : :io_pwrite)
      hooks ? StreamHooks.write(hooks, self, string, position) : Primitive.sys_write(descriptor, string, position)
    end

    # Lets other threads run until the descriptor is ready, or raises IO::TimeoutError.
    def await(events)
      return if Scheduler.wait_for_stream(self, events, @timeout)

      raise IO::TimeoutError, "Blocking operation timed out!"
    end

    # Makes a call that may block, and repeats it until it has neither blocked nor been interrupted.
    def blocking(writing)
      Scheduler.offer_turn if must_not_block?
      attend if Primitive.signals_want_attention
      await_readiness(writing) if may_stall?
      while true
        result = yield
        return result unless Primitive.fixnum?(result) && result < 0

        if result == -Posix::EAGAIN
          await(writing ? Posix::POLLOUT : Posix::POLLIN)
        elsif result == -Posix::EINTR
          Scheduler.check_interrupts
        else
          return result
        end
      end
    end

    # As `blocking`, but a descriptor that does not block gives EAGAIN.
    def ready(writing, &)
      await_readiness(writing) if may_stall?
      Posix.restarting(&)
    end

    # The answer of the call that the block starts on the descriptor. Closing the Stream stops it.
    def in_background
      Posix.restarting do
        call = yield descriptor
        (@background_calls ||= []) << call
        result = Background.await(call)
        closed? ? raise(IOError, "stream closed in another thread") : result
      ensure
        @background_calls&.delete(call)
      end
    end

    # Whether a call might wait without returning EAGAIN, and so hold up other threads or outlast the timeout.
    def may_stall? = must_not_block? && Primitive.sys_fcntl(descriptor, Posix::F_GETFL, 0) & Posix::O_NONBLOCK == 0

    def close
      return if closed?

      begin
        drain("fptr_finalize_flush")
      ensure
        release
      end
    end

    private

    def attend
      Scheduler.preempt
      Scheduler.check_interrupts
      descriptor
    end

    def must_not_block?
      return false unless Stream.shared? || @timeout

      @is_file = Status.of_stream(self).file? if @is_file.nil?
      !@is_file
    end

    def await_readiness(writing)
      events = writing ? Posix::POLLOUT : Posix::POLLIN
      await(events) unless Primitive.sys_poll([descriptor, events], 0, false) > 0 || hook(writing ? :io_write : :io_read)
    end

    def leave_shortcut = Primitive.channel_set_shortcut(@channel, NO_SHORTCUT)

    def release
      descriptor = Primitive.channel_descriptor(@channel)
      return if descriptor < 0

      @background_calls&.each { |call| Primitive.background_stop(call) }
      Primitive.channel_reset(@channel, -1)
      Scheduler.stream_closed(self) if Stream.shared?
      StreamHooks.evict(self) if @scheduled_fibers
      is_ours = descriptor > 2 && Primitive.channel_autoclose(@channel)
      result = is_ours && !hook(:io_close)&.io_close(descriptor) ? Primitive.sys_close(descriptor) : 0
      Children.reap(@pid) if @pid
      @pid = nil
      check(result, "fptr_finalize_flush")
    end
  end
end
