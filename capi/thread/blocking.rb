module Internal
  module CAPI
    # Whether this is the only thread. It is nil if the call must not start, since an interrupt is waiting.
    def self.start_blocking(takes_interrupts)
      return if !takes_interrupts && interrupt_waiting?

      Scheduler.check_interrupts(false) if takes_interrupts
      Scheduler.alone?
    end

    def self.end_blocking(takes_interrupts)
      takes_interrupts ? Scheduler.check_interrupts : (Primitive.interrupt_soon if interrupt_waiting?)
    end

    def self.interrupt_waiting? = Scheduler.current.then { it.interruptible?(false) || it.signalled? }
    def self.worker_wait(descriptor) = WorkerWait.new(descriptor)

    # Waits until the worker has ended or wants a callback. Interrupts are left pending.
    class WorkerWait
      EVENTS = [Posix::POLLIN].freeze
      BRIEF_NANOSECONDS = 10_000_000

      def initialize(descriptor)
        @descriptor = descriptor
        @streams = [Background.borrowed_stream(descriptor)]
        @task = Scheduler.current
      end

      # Whether an interrupt, a signal or `Thread#wakeup` came meanwhile.
      def wait(is_brief)
        had_interrupt = @task.pending?(nil)
        had_signal = @was_signalled && @task.signalled?
        was_trapping = @task.trapping
        @task.trapping ||= had_signal # so that a signal which is still pending does not end every wait
        Scheduler.park(@task, is_brief ? Primitive.steady_clock + BRIEF_NANOSECONDS : nil, false, @streams, EVENTS)
        @task.trapping = was_trapping
        @was_signalled = @task.signalled?
        return true if (@was_signalled && !had_signal) || (@task.pending?(nil) && !had_interrupt)

        !is_brief && Primitive.sys_poll([@descriptor, Posix::POLLIN], 0, false) == 0
      end
    end

    # Whether the fiber scheduler had the work done.
    def self.offload(work)
      hooks = Scheduler.hook(:blocking_operation_wait) or return false
      operation = BlockingOperation.new(work)
      begin
        hooks.blocking_operation_wait(operation)
      ensure
        was_started = operation.__withdraw
      end
      was_started
    end

    # What a fiber scheduler is given to run, usually in another thread.
    class BlockingOperation
      def initialize(work)
        @work = work
        @lock = Lock.new
      end

      def call
        work, @work = @work, nil
        raise RuntimeError, "Blocking operation has already been executed!" unless work

        @lock.hold do
          @runner = Scheduler.current
          work.call
        ensure
          @runner = nil
        end
      end

      # The work uses the stack of the fiber that offloaded it, so that fiber may not go on while it runs.
      def __withdraw
        was_started = @work.nil?
        @work = nil
        return was_started unless @runner

        Scheduler.wake(@runner)
        Scheduler.current.with_mask({ Object => :never }) { Fiber.blocking { @lock.hold { true } } }
      end
    end
  end
end
