module Internal
  module CAPI
    def self.rb_fiber_scheduler_get = Scheduler.current.hooks
    def self.rb_fiber_scheduler_set(hooks) = Fiber.set_scheduler(hooks)
    def self.rb_fiber_scheduler_current = Scheduler.hooks
    def self.rb_fiber_scheduler_kernel_sleep(hooks, duration) = hooks.kernel_sleep(duration)
    def self.rb_fiber_scheduler_block(hooks, blocker, timeout) = hooks.block(blocker, timeout)
    def self.rb_fiber_scheduler_unblock(hooks, blocker, fiber) = hooks.unblock(blocker, fiber)
    def self.rb_fiber_scheduler_io_wait(hooks, io, events, timeout) = hooks.io_wait(io, events, timeout)
    def self.rb_fiber_scheduler_io_wait_readable(hooks, io) = hooks.io_wait(io, IO::READABLE, io.timeout)
    def self.rb_fiber_scheduler_io_wait_writable(hooks, io) = hooks.io_wait(io, IO::WRITABLE, io.timeout)
  end
end
