# autoload: Internal::Task
module Internal
  # The state of one thread.
  class Task
    attr_reader :root, :deadline, :streams, :events, :waits_on_threads, :locks, :value, :error, :body, :dying, :masks
    attr_writer :thread, :coroutine
    attr_accessor :waiting, :woken, :hooks, :child_status, :name, :priority, :group, :variables, :aborts, :reports

    # In nanoseconds, up to the scheduler's last charge.
    attr_accessor :processor_time

    # Whether a signal's trap is running in it.
    attr_accessor :trapping

    # The state of its Ractor, or nil in the main one.
    attr_accessor :actor

    class << self
      attr_accessor :all_abort, :all_report
    end
    @all_abort = false
    @all_report = true

    def initialize(root = nil)
      @root = @coroutine = root || Primitive.coroutine_for_thread(self)
      @interrupts = [] # exceptions, and :kill
      @masks = []
      @locks = []
      @priority = @processor_time = 0
      @aborts = false
      @reports = Task.all_report
      @alive = true
    end

    def thread = @thread ||= Primitive.allocate(Thread).__attach(self)
    def main? = Primitive.same?(self, Scheduler.main)
    def current? = Primitive.same?(self, Scheduler.current)
    def alive? = @alive
    def signalled? = Primitive.signal_pending? && main? && !@trapping
    def coroutine = current? && @alive ? Primitive.coroutine_running : @coroutine
    def saved_coroutine = @coroutine
    def fiber = Fibers.of(coroutine)

    def start(body, arguments)
      parent = Scheduler.current
      raise ThreadError, "can't start a new thread (frozen thread group)" if Primitive.frozen?(parent.group || self)
      raise ThreadError, "can't create Thread: Cannot allocate memory" unless Primitive.coroutine_prepare(@root)

      @body = body
      @arguments = arguments
      @group = parent.group
      @actor = parent.actor
      @priority = parent.priority
      @masks = parent.masks.dup
      Fibers.of(@root).__storage = Fibers.inherited_storage
      Scheduler.start(self)
    end

    def __run(_)
      error = Termination.attempt { Primitive.jump_catch(@root, Kernel.proc { run_body }, nil) }
      Primitive.sys_exit(Termination.conclude(error)) if main?

      @masks = [{ Object => :never }]
      Termination.attempt { fail_with(error) } if error
      Termination.attempt { Primitive.jump_catch(@root, Kernel.proc { close_hooks }, nil) }
      finish
      Scheduler.retire
    end

    def wait_for(deadline, on_threads, streams, events)
      @waiting = true
      @deadline = deadline
      @waits_on_threads = on_threads
      @streams = streams
      @events = events
    end

    def wake_up
      @woken = true
      Scheduler.wake(self)
    end

    # False if the deadline comes first.
    def join(deadline)
      @joiners ||= WaitList.new
      while @alive
        return false if Scheduler.expired?(deadline)

        @joiners.wait(thread, deadline)
      end
      true
    end

    def interrupt(interruption)
      return unless @alive

      @interrupts << interruption
      current? && !@waiting ? take_interrupt(false) : Scheduler.wake(self)
    end

    def kill
      return if @dying
      return interrupt(:kill) unless main?

      interrupt(SystemExit.new(0, "exit"))
    end

    def die
      raise SystemExit.new(0, "exit") if main?

      @dying = true
      @interrupts.clear
      Primitive.jump_throw(@root, nil)
    end

    def pending?(kind) = kind ? @interrupts.any? { |interruption| kind === interruption } : !@interrupts.empty?
    def interruptible?(blocking) = !@interrupts.empty? && !deliverable_index(blocking).nil?

    def take_interrupt(blocking)
      return if @interrupts.empty?

      index = deliverable_index(blocking) or return
      interruption = @interrupts.delete_at(index)
      Primitive.same?(interruption, :kill) ? die : Exceptions.throw(Exceptions.make([interruption]))
    end

    def with_mask(mask)
      @masks << mask
      begin
        take_interrupt(false)
        yield
      ensure
        @masks.pop
        take_interrupt(false)
      end
    end

    def close_hooks
      hooks = @hooks or return
      begin
        Convert.check_call(hooks, Convert.responds?(hooks, :scheduler_close) ? :scheduler_close : :close)
      ensure
        @hooks = nil
      end
    end

    def abandon
      @waiting = false
      @joiners = nil
      finish
    end

    def status_name
      if !@alive then "dead"
      elsif @waiting then @deadline || @streams ? "sleep" : "sleep_forever"
      else @dying ? "aborting" : "run"
      end
    end

    private

    def run_body
      take_interrupt(false)
      Tracer.thread_event(:thread_begin) if Primitive.tracing?
      @value = Primitive.coroutine_call_body(@body, @arguments)
    ensure
      Tracer.thread_ended if Primitive.tracing?
    end

    def fail_with(error)
      @error = error
      return Scheduler.main.interrupt(error) if Primitive.kind_of?(error, SystemExit)

      if @reports
        $stderr.write("#{thread.inspect} terminated with exception (report_on_exception is true):\n")
        $stderr.write(Exceptions.report(error))
      end
      Scheduler.main.interrupt(error) if @aborts || Task.all_abort || $DEBUG
    end

    def finish
      @alive = false
      @coroutine = @root
      @arguments = nil
      @locks.last.hand_over until @locks.empty?
      @joiners&.wake_all
      @actor&.task_ended(self)
    end

    def deliverable_index(blocking)
      @interrupts.index do |interruption|
        timing = timing_of(interruption)
        timing == :immediate || (blocking && timing == :on_blocking)
      end
    end

    # A kill is masked as an Integer is.
    def timing_of(interruption)
      return :immediate if @masks.empty?

      ancestors = (Primitive.same?(interruption, :kill) ? Integer : Primitive.class_of(interruption)).ancestors
      @masks.reverse_each do |mask|
        found = ancestors.find { |ancestor| mask.key?(ancestor) }
        return mask[found] if found
      end
      :immediate
    end
  end
end
