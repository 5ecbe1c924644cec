# autoload: Internal::Scheduler
module Internal
  # Runs the green threads in turn, and is where the process waits.
  #
  # A thread is preempted only in users' code, which makes the core's methods atomic as CRuby's lock does.
  module Scheduler
    SLICE_MICROSECONDS = 50_000

    # A core method that has passed this many calls and loop headers since an interrupt came is interrupted after all.
    PATIENCE = 20_000

    FATAL = Primitive.class_new(Exception)
    Primitive.module_rename(FATAL, "fatal", true)

    @tasks = []
    @ready = []
    @watching = [] # the waiting tasks that have a deadline or descriptors
    @postponements = 0

    class << self
      attr_reader :tasks
      attr_accessor :ignores_deadlock

      def current = @current || adopt_process
      def main = @main || adopt_process

      # The fiber scheduler, if the running fiber is to use it.
      def hooks
        hooks = current.hooks
        hooks if hooks && !Fibers.current.__blocking
      end

      def install_hooks(hooks)
        %i[block unblock io_wait kernel_sleep].each do |name|
          raise ArgumentError, "Scheduler must implement ##{name}" unless hooks.nil? || Convert.responds?(hooks, name)
        end
        current.close_hooks
        share_process if hooks
        current.hooks = hooks
      end

      def start(task)
        main
        share_process
        Primitive.slice_timer_set(SLICE_MICROSECONDS) if @tasks.size == 1
        @tasks << task
        @ready << task
      end

      # The running task has ended. Returns the Coroutine to go on with.
      def retire
        @tasks.delete(@current)
        Primitive.slice_timer_set(0) if @tasks.size == 1
        (@current = next_task).saved_coroutine
      end

      def wake(task)
        return unless task.waiting

        task.waiting = false
        @watching.delete(task) if task.deadline || task.streams
        @ready << task
      end

      # Waits until `wake`, the deadline, or one of the streams' events. It may return early, so callers loop.
      # With `on_threads`, only another thread can end the wait.
      def suspend(deadline, on_threads = false, streams = nil, events = nil)
        task = current
        return check_interrupts(true) if task.interruptible?(true) || task.signalled?

        task.wait_for(deadline, on_threads, streams, events)
        @watching << task if deadline || streams
        switch_to(next_task)
        check_interrupts(true)
      end

      def pass
        task = current
        poll(0) unless @watching.empty?
        unless @ready.empty?
          @ready << task
          switch_to(@ready.shift)
        end
        check_interrupts(false)
      end

      def check_interrupts(blocking = true)
        task = current
        Signals.dispatch if task.signalled?
        task.take_interrupt(blocking)
      end

      # `trace` holds Runtime.interrupt's frame and those around it. False if the interrupt has to wait.
      def preempt(trace)
        if trace.size > 2 && Primitive.code_is_core(trace[2])
          return false if (@postponements += 1) < PATIENCE || scheduling?(trace)
        end
        @postponements = 0
        is_signalled = main.signalled? && !current.main?
        wake(@main) if is_signalled
        Primitive.slice_take_expiry || is_signalled ? pass : check_interrupts(false)
        true
      end

      def expired?(deadline) = deadline && deadline <= Primitive.steady_clock

      # Whether it was woken before the deadline. A trap may sleep within this sleep, so the flag is left clear.
      def sleep_until(deadline, on_threads = false)
        task = current
        task.woken = false
        suspend(deadline, on_threads)
        suspend(deadline, on_threads) until task.woken || expired?(deadline)
        task.woken
      ensure
        task.woken = false
      end

      def kernel_sleep(duration)
        started = Primitive.steady_clock
        if (hooks = self.hooks)
          Primitive.undefined?(duration) ? hooks.kernel_sleep : hooks.kernel_sleep(duration)
        else
          sleep_until(Primitive.undefined?(duration) ? nil : Intervals.deadline(duration))
        end
        Intervals.seconds_since(started)
      end

      # The events that occurred, or nil after the timeout.
      def wait_for_stream(stream, events, timeout)
        hooks = self.hooks
        return hooks.io_wait(stream.io, events, timeout) || nil if hooks

        occurred = wait_for_streams([stream], [events], Intervals.deadline(timeout))[0]
        return if occurred == 0

        occurred & events == 0 ? events : occurred & events
      end

      # The events that occurred on each, which are all zero after the deadline.
      def wait_for_streams(streams, events, deadline)
        while true
          watches = add_watches([], streams, events)
          if Primitive.sys_poll(watches, 0, false) > 0 || expired?(deadline)
            return Array.new(streams.size) { |index| watches[(2 * index) + 1] }
          end

          suspend(deadline, false, streams, events)
          raise IOError, "stream closed in another thread" if streams.any?(&:closed?)
        end
      end

      def stream_closed(stream)
        @watching.select { |task| task.streams&.include?(stream) }.each { |task| wake(task) }
      end

      # In a new process only the thread that forked goes on.
      def after_fork
        @main = current
        @tasks.each { |task| task.abandon unless task.main? }
        @tasks = [@main]
        @ready.clear
        @watching.clear
        @main.hooks = nil
      end

      private

      def adopt_process
        @main = @current = Task.new(Primitive.coroutine_root(Primitive.coroutine_running))
        @tasks << @main
        @main
      end

      def share_process
        return if Stream.shared?

        Stream.shared = true
        Termination.finally { end_other_tasks }
      end

      def end_other_tasks
        current.close_hooks
        until (others = @tasks.reject(&:main?)).empty?
          others.each(&:kill)
          others.each { |task| task.join(nil) }
        end
      end

      def scheduling?(trace)
        (2...trace.size).step(2).any? { |index| Primitive.code_path(trace[index]).include?("core/thread/") }
      end

      def switch_to(task)
        return if Primitive.same?(task, @current)

        @current.coroutine = Primitive.coroutine_running
        @current = task
        Primitive.coroutine_switch_thread(task.saved_coroutine)
      end

      def next_task
        while @ready.empty?
          deadlocked? ? @main.interrupt(deadlock_error) : poll(nil)
        end
        @ready.shift
      end

      def deadlocked? = @watching.empty? && !@ignores_deadlock && @tasks.all?(&:waits_on_threads)

      def deadlock_error
        threads = @tasks.map { |task| "* #{task.thread.inspect}\n" }.join
        FATAL.new("No live threads left. Deadlock?\n#{@tasks.size} threads, #{@tasks.size} sleeps\n#{threads}")
      end

      def add_watches(watches, streams, events)
        streams.each_with_index { |stream, index| watches << stream.descriptor << events[index] }
        watches
      end

      # Wakes those whose wait is over. With a nil `timeout` it waits for that to happen.
      def poll(timeout)
        watches = []
        earliest = nil
        @watching.each do |task|
          add_watches(watches, task.streams, task.events) if task.streams
          earliest = task.deadline if task.deadline && (earliest.nil? || task.deadline < earliest)
        end
        timeout ||= earliest ? [earliest - Primitive.steady_clock, 0].max : -1
        Primitive.sys_poll(watches, timeout, !@main.trapping) unless timeout == 0 && watches.empty?
        wake_due(watches)
        wake(@main) if @main.signalled?
      end

      def wake_due(watches)
        now = Primitive.steady_clock
        place = -1
        due = @watching.select do |task|
          has_events = task.streams && task.streams.count { watches[place += 2] != 0 } > 0
          has_events || (task.deadline && task.deadline <= now)
        end
        due.sort_by! { |task| task.deadline && task.deadline < now ? task.deadline : now } if due.size > 1
        due.each { |task| wake(task) }
      end
    end
  end
end
