# autoload: Internal::WaitList, Internal::Lock
module Internal
  # Threads, or scheduled fibers, that wait for the same thing. A wait may end early, so callers loop.
  class WaitList
    # A fiber that waits through its thread's fiber scheduler.
    class ScheduledFiber
      def initialize(hooks, blocker)
        @hooks = hooks
        @blocker = blocker
        @fiber = Fibers.current
      end

      def wait(deadline)
        @hooks.block(@blocker, deadline && Bounds.max(deadline - Primitive.steady_clock, 0).fdiv(Intervals::BILLION))
      end

      def wake_up = @hooks.unblock(@blocker, @fiber)
    end

    def initialize
      @waiters = {}.compare_by_identity # as keys, in order
    end

    def wait(blocker, deadline)
      finished = false
      task = Scheduler.current
      was_woken = task.woken
      enlist(blocker) do |waiter|
        Primitive.kind_of?(waiter, Task) ? Scheduler.suspend(deadline, true) : waiter.wait(deadline)
      end
      finished = true
    ensure
      task.woken = was_woken # this may be within a trap, within a sleep
      wake_one unless finished # in case this one's turn had come
    end

    # Keeps the caller in the list while the block runs.
    def enlist(blocker)
      hooks = Scheduler.hooks
      waiter = hooks ? ScheduledFiber.new(hooks, blocker) : Scheduler.current
      @waiters[waiter] = true
      begin
        yield waiter
      ensure
        @waiters.delete(waiter)
      end
    end

    def wake_one
      while @waiters.size > 0
        waiter = @waiters.shift[0]
        return waiter.wake_up unless Primitive.kind_of?(waiter, Task) && !waiter.alive?
      end
    end

    def wake_all = @waiters.size.times { wake_one }
  end

  # A lock that belongs to a fiber.
  class Lock
    def locked? = !@holder.nil?
    def held? = Primitive.same?(@holder, Primitive.coroutine_running)

    def try_acquire
      acquire unless (was_locked = @holder)
      !was_locked
    end

    def acquire(blocker = self, task = Scheduler.current)
      wait(blocker) while @holder
      @holder = Primitive.coroutine_running
      (@task = task).locks << self
    end

    def wait(blocker)
      raise ThreadError, "deadlock; recursive locking" if held?
      if @task.current? && !Scheduler.hooks
        raise ThreadError, "deadlock; lock already owned by another fiber belonging to the same thread"
      end

      (@waiters ||= WaitList.new).wait(blocker, nil)
    end

    def release
      return hand_over if Primitive.same?(@holder, Primitive.coroutine_running)
      raise ThreadError, "Attempt to unlock a mutex which is not locked" unless @holder

      raise ThreadError, "Attempt to unlock a mutex which is locked by another thread/fiber"
    end

    def hand_over
      locks = @task.locks
      Primitive.same?(locks[-1], self) ? locks.pop : locks.delete(self)
      @holder = @task = nil
      @waiters&.wake_one
    end

    def hold
      acquire
      begin
        yield
      ensure
        release
      end
    end
  end
end
