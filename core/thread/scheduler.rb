# autoload: Internal::Scheduler
module Internal
  # Runs the green threads in turn, and is where the process waits.
  #
  # A thread is preempted only at a safe point (runtime/vm/interrupt.c), so the core's methods are atomic as in CRuby.
  module Scheduler
    SLICE_MICROSECONDS = 50_000

    FATAL = Primitive.class_new(Exception)
    Primitive.module_rename(FATAL, "fatal", true)

    @tasks = {}.compare_by_identity # the living ones, as keys
    @ready = []
    @charged_until = @switch_count = 0
    @watchlist = Watchlist.new

    class << self
      attr_accessor :ignores_deadlock
      attr_reader :switch_count

      def current = @current || adopt_process
      def main = @main || adopt_process
      def tasks = main && @tasks.keys
      def alone? = @tasks.size <= 1

      # The fiber scheduler, if the running fiber is to use it.
      def hooks
        hooks = current.hooks
        hooks if hooks && !Fibers.current.__blocking
      end

      # The same, if it has this optional hook.
      def hook(name)
        hooks = self.hooks
        hooks if hooks && Convert.responds?(hooks, name)
      end

      def install_hooks(hooks)
        %i[block unblock io_wait kernel_sleep].each do |name|
          raise ArgumentError, "Scheduler must implement ##{name}" unless hooks.nil? || Convert.responds?(hooks, name)
        end
        unless hooks.nil? || Convert.responds?(hooks, :fiber_interrupt)
          Warnings.warn("Scheduler should implement #fiber_interrupt")
        end
        current.close_hooks
        share_process if hooks
        current.hooks = hooks
      end

      def start(task)
        main
        share_process
        if @tasks.size == 1
          charge_time
          Primitive.slice_timer_set(SLICE_MICROSECONDS)
        end
        @tasks[task] = true
        @ready << task
      end

      # The running task has ended. Returns the Coroutine to go on with.
      def retire
        charge_time if @times_switches
        @tasks.delete(@current)
        Primitive.slice_timer_set(0) if @tasks.size == 1
        become(next_task).saved_coroutine
      end

      def wake(task)
        return unless task.waiting

        task.waiting = false
        @watchlist.remove(task)
        @ready << task
      end

      # Waits until `wake`, the deadline, or one of the streams' events. It may return early, so callers loop.
      # With `on_threads`, only another thread can end the wait.
      def suspend(deadline, on_threads = false, streams = nil, events = nil)
        task = current
        park(task, deadline, on_threads, streams, events) unless task.interruptible?(true) || task.signalled?
        check_interrupts(true)
      end

      # As `suspend`, but an interrupt only ends the wait, and is left pending.
      def park(task, deadline, on_threads, streams, events)
        task.wait_for(deadline, on_threads, streams, events)
        @watchlist.add(task)
        switch_to(next_task)
      end

      def pass
        task = current
        @is_turn_over = false
        poll(false) unless @watchlist.empty?
        unless @ready.empty?
          @ready << task
          switch_to(@ready.shift)
        end
        check_interrupts(false)
      end

      def check_interrupts(blocking = true)
        task = current
        Signals.dispatch if (is_signalled = task.signalled?)
        task.take_interrupt(blocking)
        yield_to_hooks if is_signalled && blocking
      end

      # A trap may have made other fibers ready, which would not run while this one blocks the thread.
      def yield_to_hooks
        hooks = self.hooks or return
        Convert.responds?(hooks, :yield) ? hooks.yield : hooks.kernel_sleep(0)
      end

      # Acts on signals and on the end of the time slice. A core method that is not atomic may call it as it goes.
      def preempt
        is_signalled = main.signalled? && !current.main?
        wake(@main) if is_signalled
        return check_interrupts(false) unless Primitive.slice_take_expiry || is_signalled

        charge_time
        return pass if is_signalled || @is_turn_over

        @is_turn_over = true
        poll(false) unless @watchlist.empty?
        check_interrupts(false)
      end

      # After one tick a thread gives way at its next IO, and only after two at any safe point. CRuby too seldom switches
      # elsewhere, and programs depend on that: SQLite's busy timeout holds up the very thread that it is waiting for.
      def offer_turn = (pass if @is_turn_over)

      # The running thread's, in nanoseconds. Reading the clock is a system call, so until a program first asks, time is
      # charged only at the end of each slice.
      def processor_time
        @times_switches = true
        charge_time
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
        return StreamHooks.wait(hooks, stream, events, timeout) if hooks && stream.io

        occurred = wait_for_streams([stream], [events], Intervals.deadline(timeout))[0]
        return if occurred == 0

        occurred == Posix::POLLNVAL ? events : occurred
      end

      # The events that occurred on each, which are all zero after the deadline.
      def wait_for_streams(streams, events, deadline)
        offer_turn
        while true
          watches = Watchlist.add_watches([], streams, events)
          if Primitive.sys_poll(watches, 0, false) > 0 || expired?(deadline)
            return Array.new(streams.size) { |index| watches[(2 * index) + 1] }
          end

          suspend(deadline, false, streams, events)
          raise IOError, "stream closed in another thread" if streams.any?(&:closed?)
        end
      end

      def stream_closed(stream) = @watchlist.watchers_of(stream).each { |task| wake(task) }

      # In a new process only the thread that forked goes on.
      def after_fork
        @main = current
        tasks.each { |task| task.abandon unless task.main? }
        @tasks.clear[@main] = true
        @ready.clear
        @watchlist = Watchlist.new
        @main.hooks = nil
        @main.processor_time = @charged_until = 0
        Primitive.slice_timer_set(0)
      end

      private

      def adopt_process
        @main = @current = Task.new(Primitive.coroutine_root(Primitive.coroutine_running))
        @tasks[@main] = true
        @main
      end

      def share_process
        return if Stream.shared?

        Stream.shared = true
        Termination.finally { end_other_tasks }
      end

      def end_other_tasks
        current.close_hooks
        until (others = tasks.reject(&:main?)).empty?
          others.each(&:kill)
          others.each { |task| task.join(nil) }
        end
      end

      def charge_time
        now = Primitive.sys_clock_gettime(Posix::CLOCK_THREAD_CPUTIME_ID)
        earlier, @charged_until = @charged_until, now
        current.processor_time += now - earlier
      end

      def switch_to(task)
        return if Primitive.same?(task, @current)

        charge_time if @times_switches
        @current.coroutine = Primitive.coroutine_running
        Primitive.coroutine_switch_thread(become(task).saved_coroutine)
      end

      def become(task)
        Isolation.switch(@current.actor, task.actor) unless Primitive.same?(@current.actor, task.actor)
        @switch_count += 1
        @current = task
      end

      def next_task
        @is_turn_over = false
        while @ready.empty?
          deadlocked? ? @main.interrupt(deadlock_error) : poll(true)
        end
        @ready.shift
      end

      def deadlocked? = @watchlist.empty? && !@ignores_deadlock && tasks.all?(&:waits_on_threads)

      def deadlock_error
        threads = tasks.map { |task| "* #{task.thread.inspect}\n" }.join
        FATAL.new("No live threads left. Deadlock?\n#{@tasks.size} threads, #{@tasks.size} sleeps\n#{threads}")
      end

      def poll(waits)
        @watchlist.each_due(waits, !@main.trapping) { |task| wake(task) }
        wake(@main) if @main.signalled?
      end
    end
  end
end
