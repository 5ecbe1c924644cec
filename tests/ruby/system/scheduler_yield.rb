# A trap that runs while a fiber blocks its thread gives the scheduler a turn.
class Sleeping
  def fiber(&) = Fiber.new(&).tap(&:resume)
  def kernel_sleep(duration = nil) = puts("kernel_sleep #{duration}")
  def block(*) = true
  def unblock(*) = nil
  def io_wait(_io, events, _timeout) = events
  def fiber_interrupt(*) = nil
end

class Yielding < Sleeping
  def yield = puts("yield")
end

[Yielding, Sleeping].each do |kind|
  reader, writer = IO.pipe
  trap(:USR1) { writer.write_nonblock("x") }
  Fiber.set_scheduler(kind.new)
  main = Thread.current
  sender = Thread.new { Thread.pass until main.stop?; Process.kill(:USR1, $$) }
  Fiber.schedule { p IO.select([reader])[0].size }
  Fiber.set_scheduler(nil)
  sender.join
end
