# autoload: Internal::StreamHooks
module Internal
  # Hands a Stream's reads, writes and waits to a fiber scheduler. Results are as the system calls', or a negated errno.
  module StreamHooks
    def self.read(hooks, stream, length, position)
      lending(IO::Buffer.new(length)) do |buffer|
        count = waiting(hooks, stream) do
          position < 0 ? hooks.io_read(stream.io, buffer, 0, 0) : hooks.io_pread(stream.io, buffer, position, 0, 0)
        end
        (count = Convert.to_long(count)) < 0 ? count : buffer.__get(0, count)
      end
    end

    def self.write(hooks, stream, bytes, position)
      lending(IO::Buffer.for(bytes)) do |buffer|
        count = waiting(hooks, stream) do
          position < 0 ? hooks.io_write(stream.io, buffer, 0, 0) : hooks.io_pwrite(stream.io, buffer, position, 0, 0)
        end
        Convert.to_long(count)
      end
    end

    def self.wait(hooks, stream, events, timeout)
      result = waiting(hooks, stream) { hooks.io_wait(stream.io, events, timeout) }
      Primitive.integer?(result) ? result : (events if result)
    end

    # The scheduler may use the buffer only until it returns.
    def self.lending(buffer, &)
      buffer.locked(&)
    ensure
      buffer.free
    end

    def self.waiting(hooks, stream)
      fiber = Fibers.current
      (stream.scheduled_fibers ||= {}.compare_by_identity)[fiber] = hooks
      yield
    ensure
      stream.scheduled_fibers.delete(fiber)
      stream.closers&.wake_all
    end

    # Before the descriptor is closed, the fibers that wait on it get an error and leave.
    def self.evict(stream)
      others = stream.scheduled_fibers.reject do |fiber, hooks|
        Primitive.same?(fiber, Fibers.current) || !Convert.responds?(hooks, :fiber_interrupt)
      end
      others.each { |fiber, hooks| hooks.fiber_interrupt(fiber, IOError.new("stream closed in another thread")) }
      stream.closers = WaitList.new
      while others.any? { |fiber, _| stream.scheduled_fibers.key?(fiber) && fiber.alive? }
        stream.closers.wait(stream.io, nil)
      end
    end
  end
end
