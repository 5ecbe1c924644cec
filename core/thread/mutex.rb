# autoload: Thread, Mutex, ConditionVariable
class Thread
  class Mutex
    def __lock
      @__lock || Lock.new.tap { |lock| Primitive.ivar_set(self, :@__lock, lock) }
    end

    def initialize
      @__lock = Lock.new
    end

    def initialize_copy(_)
      @__lock = nil
      super
    end

    def locked? = __lock.locked?
    def owned? = __lock.held?
    def try_lock = __lock.try_acquire

    def lock
      __acquire
      self
    end

    def __acquire
      task = Scheduler.current
      raise ThreadError, "can't be called from trap context" if task.trapping

      lock = @__lock || __lock
      lock.acquire(self, task)
      lock
    end

    def unlock
      __lock.release
      self
    end

    def synchronize
      raise ThreadError, "must be called with a block" unless block_given?

      lock = __acquire
      begin
        yield
      ensure
        lock.release
      end
    end

    def sleep(duration = nil)
      deadline = Intervals.deadline(duration)
      lock = __lock
      lock.release
      started = Primitive.steady_clock
      begin
        hooks = Scheduler.hooks
        woken = hooks ? hooks.kernel_sleep(duration) || true : Scheduler.sleep_until(deadline, true)
        Intervals.seconds_since(started) if woken
      ensure
        Scheduler.current.with_mask({ Object => :never }) { lock.acquire(self) } unless lock.try_acquire
      end
    end
  end

  class ConditionVariable
    def initialize
      @__waiters = WaitList.new
    end

    def wait(mutex, timeout = nil) = (@__waiters ||= WaitList.new).enlist(mutex) { mutex.__send__(:sleep, timeout) }

    def signal
      @__waiters&.wake_one
      self
    end

    def broadcast
      @__waiters&.wake_all
      self
    end

    def marshal_dump = raise(TypeError, "can't dump #{Convert.class_name(self)}")
    undef_method :initialize_copy
  end
end

Mutex = Thread::Mutex
ConditionVariable = Thread::ConditionVariable
