module Internal
  module CAPI
    def self.rb_thread_current = Scheduler.current.thread
    def self.rb_thread_main = Scheduler.main.thread
    def self.rb_thread_wakeup(thread) = thread.wakeup
    def self.rb_thread_wakeup_alive(thread) = (thread.wakeup if thread.alive?)
    def self.rb_thread_run(thread) = thread.run
    def self.rb_thread_kill(thread) = thread.kill
    def self.rb_thread_stop = Thread.stop

    #: (VALUE, ID) -> VALUE
    def self.rb_thread_local_aref(thread, name) = thread[name]

    #: (VALUE, ID, VALUE) -> VALUE
    def self.rb_thread_local_aset(thread, name, value) = thread[name] = value

    #: () -> bool
    def self.rb_thread_alone = Scheduler.alone?

    #: (VALUE) -> bool
    def self.rb_thread_interrupted(thread) = thread.__task.then { it.interruptible?(true) || it.signalled? }

    #: () -> void
    def self.rb_thread_schedule = Scheduler.pass

    #: () -> void
    def self.rb_thread_check_ints
      Scheduler.preempt
      Scheduler.check_interrupts
    end

    #: (int) -> void
    def self.rb_thread_sleep(seconds) = Scheduler.sleep_until(Intervals.deadline(seconds))

    #: () -> void
    def self.rb_thread_sleep_forever = Scheduler.sleep_until(nil)

    #: () -> void
    def self.rb_thread_sleep_deadly = Scheduler.sleep_until(nil, true)

    def self.start_thread(&) = Thread.start(&)
  end
end
