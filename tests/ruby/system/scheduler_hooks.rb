# A fiber scheduler's optional hooks. Sockets stay on the loopback interface.
require "socket"
require "tempfile"
require "timeout"
Warning[:experimental] = false

Interruption = Struct.new(:fiber, :error) { def resume = fiber.raise(error) }

class Recorder
  attr_reader :log

  def initialize = (@log, @waiting = [], [])
  def fiber(&) = Fiber.new(&).tap(&:resume)
  def block(*) = Fiber.yield
  def unblock(_, fiber) = @waiting << fiber
  def kernel_sleep(*) = Fiber.yield
  def fiber_interrupt(fiber, error) = @waiting.replace([Interruption.new(fiber, error)])
  def wake = @waiting.shift.resume

  def io_wait(io, events, _timeout)
    @log << [:io_wait, io.class]
    @waiting << Fiber.current
    Fiber.yield
    events
  end

  def timeout_after(seconds, *)
    @log << [:timeout_after, seconds]
    yield seconds
  end

  def address_resolve(name)
    @log << [:address_resolve, name]
    ["127.0.0.1"]
  end
end

class Transferring < Recorder
  { io_read: :read, io_write: :write, io_pread: :pread, io_pwrite: :pwrite }.each do |hook, action|
    define_method(hook) do |io, buffer, *numbers|
      @log << [hook, buffer.size, *numbers]
      Fiber.blocking { buffer.send(action, io, *numbers) }
    end
  end

  def io_close(descriptor) = (@log << [:io_close, descriptor.class]) && false
end

def scheduled(hooks)
  Thread.new do
    Fiber.set_scheduler(hooks)
    yield hooks
  end.join
  hooks.log.each { p it }
end

scheduled(Recorder.new) do |hooks|
  Fiber.schedule { Timeout.timeout(5) { hooks.log << :inside } }
  Fiber.schedule { hooks.log << Addrinfo.getaddrinfo("localhost", 80, :INET, :STREAM)[0].ip_address }
  server = TCPServer.new("127.0.0.1", 0)
  Fiber.schedule { server.accept.close }
  TCPSocket.new("127.0.0.1", server.addr[1]).close
  hooks.wake
  Fiber.schedule { TCPSocket.new("127.0.0.1", server.addr[1]) }
  hooks.wake
  reader, _writer = IO.pipe
  Fiber.schedule do
    reader.read(1)
  rescue IOError => error
    hooks.log << error
  end
  Fiber.schedule { hooks.log << reader.close }
  2.times { hooks.wake }
end

file = Tempfile.create(anonymous: true)
scheduled(Transferring.new) do |hooks|
  Fiber.schedule do
    reader, writer = IO.pipe
    writer.write("ab\ncd")
    hooks.log << reader.gets << writer.syswrite("efg") << reader.read(2) << reader.read(1) << reader.readpartial(1) << reader.sysread(1)
    writer.close
    file.write("abc")
    file.flush
    hooks.log << file.pwrite("z", 1) << file.pread(2, 1)
  end
end
