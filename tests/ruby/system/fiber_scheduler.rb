class EventLoop
  def initialize
    @readers = {}
    @sleepers = {}
    @ready = []
  end

  def fiber(&) = Fiber.new(&).tap(&:resume)
  def block(_blocker, _timeout) = Fiber.yield
  def unblock(_blocker, fiber) = @ready << fiber

  def io_wait(io, events, _timeout)
    @readers[io] = Fiber.current
    Fiber.yield
    events
  end

  def kernel_sleep(duration)
    @sleepers[Fiber.current] = duration
    Fiber.yield
  end

  def fiber_interrupt(fiber, exception) = fiber.raise(exception)

  def close
    while (fiber = next_fiber)
      fiber.resume
    end
  end

  def next_fiber
    readable = IO.select(@readers.keys, nil, nil, 0)&.first&.first
    return @readers.delete(readable) if readable

    @ready.shift || @sleepers.min_by(&:last)&.first&.tap { |fiber| @sleepers.delete(fiber) }
  end
end

reader, writer = IO.pipe
queue = Queue.new
Fiber.set_scheduler(EventLoop.new)
Fiber.schedule { p popped: queue.pop }
Fiber.schedule { queue << reader.gets }
Fiber.schedule do
  sleep 200
  writer.puts "late"
end
Fiber.schedule do
  sleep 100
  puts "early"
end
puts "scheduled"
