# autoload: Internal::Selection
module Internal
  # IO.select and IO#wait. IO::READABLE and its kin are poll's own numbers.
  module Selection
    EVENTS = [Posix::POLLIN, Posix::POLLOUT, Posix::POLLPRI]

    def self.wait(readers, writers, failing, timeout)
      hooks = Scheduler.hook(:io_select)
      return hooks.io_select(readers, writers, failing, timeout) if hooks

      deadline = timeout == Float::INFINITY ? nil : Intervals.deadline(timeout)
      entries = entries_for(readers, 0) + entries_for(writers, 1) + entries_for(failing, 2)
      buffered = entries.any? { |_, stream, kind| kind == 0 && stream.unread > 0 }
      events = Scheduler.wait_for_streams(entries.map { _2 }, entries.map { EVENTS[_3] }, buffered ? 0 : deadline)
      ready = [[], [], []]
      entries.each_index do |index|
        object, stream, kind = entries[index]
        raise Posix.error(-Posix::EBADF) if events[index] & Posix::POLLNVAL != 0

        ready[kind] << object if events[index] != 0 || (kind == 0 && stream.unread > 0)
      end
      ready unless ready.all? { it.empty? }
    end

    def self.entries_for(objects, kind)
      return [] if objects.nil?
      raise Errors.wrong_type(objects, "Array") unless Primitive.array?(objects)

      objects.map do |object|
        io = Opening.to_io(object)
        [object, kind == 1 ? io.__write_stream : io.__stream, kind]
      end
    end

    def self.wait_for_one(io, arguments)
      by_mask = arguments.size == 2 && arguments.none? { |argument| Primitive.symbol?(argument) }
      events, timeout = by_mask ? [Convert.to_c_int(arguments[0]), arguments[1]] : parse_modes(arguments)
      raise ArgumentError, "Events must be positive integer!" if events <= 0

      stream = io.__open_stream
      return by_mask ? IO::READABLE : true if stream.unread > 0 && events & IO::READABLE != 0

      ready = Scheduler.wait_for_stream(stream, events, timeout)
      by_mask ? ready : ready && io
    end

    def self.parse_modes(arguments)
      modes, timeouts = arguments.partition { |argument| Primitive.symbol?(argument) }
      raise ArgumentError, "timeout given more than once" if timeouts.size > 1

      [modes.empty? ? IO::READABLE : modes.inject(0) { |events, mode| events | mode_events(mode) }, timeouts[0]]
    end

    def self.mode_events(mode)
      case mode
      when :r, :read, :readable then IO::READABLE
      when :w, :write, :writable then IO::WRITABLE
      when :rw, :read_write, :readable_writable then IO::READABLE | IO::WRITABLE
      else raise ArgumentError, "unsupported mode: #{mode}"
      end
    end
  end
end
