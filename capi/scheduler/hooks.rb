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
    #: (VALUE, values) -> VALUE
    def self.rb_fiber_scheduler_kernel_sleepv(hooks, arguments) = hooks.kernel_sleep(*arguments)

    # The other hooks are optional. These give Qundef if the scheduler lacks theirs.
    def self.rb_fiber_scheduler_io_close(hooks, io) = Convert.check_call(hooks, :io_close, io)
    def self.rb_fiber_scheduler_address_resolve(hooks, host) = Convert.check_call(hooks, :address_resolve, host)
    def self.rb_fiber_scheduler_fiber_interrupt(hooks, fiber, error) = Convert.check_call(hooks, :fiber_interrupt, fiber, error)
    #: (VALUE, rb_pid_t, int) -> VALUE
    def self.rb_fiber_scheduler_process_wait(hooks, pid, flags) = Convert.check_call(hooks, :process_wait, pid, flags)
    #: (VALUE, values) -> VALUE
    def self.rb_fiber_scheduler_io_selectv(hooks, arguments) = Convert.check_call(hooks, :io_select, *arguments)

    def self.rb_fiber_scheduler_io_select(hooks, readers, writers, failing, timeout)
      Convert.check_call(hooks, :io_select, readers, writers, failing, timeout)
    end

    #: (VALUE, VALUE, VALUE, size_t, size_t) -> VALUE
    def self.rb_fiber_scheduler_io_read(hooks, io, buffer, length, offset)
      Convert.check_call(hooks, :io_read, io, buffer, length, offset)
    end

    #: (VALUE, VALUE, VALUE, size_t, size_t) -> VALUE
    def self.rb_fiber_scheduler_io_write(hooks, io, buffer, length, offset)
      Convert.check_call(hooks, :io_write, io, buffer, length, offset)
    end
  end
end
