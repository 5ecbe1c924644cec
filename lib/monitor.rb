# autoload: Internal::Library_monitor, Monitor, MonitorMixin

class Monitor
  # A subclass's `initialize` need not call `super`.
  def __mutex = @__mutex ||= Thread::Mutex.new
  def __lock = @__lock ||= __mutex.__lock

  def initialize_copy(_)
    @__mutex = @__lock = nil
    super
  end

  def enter
    if (@__lock || __lock).held?
      @__count += 1
    else
      @__mutex.__acquire
      @__count = 1
    end
    nil
  end
  alias __enter enter

  def try_enter
    if __lock.held?
      @__count += 1
    else
      return false unless @__lock.try_acquire

      @__count = 1
    end
    true
  end

  def exit
    raise ThreadError, "current thread not owner" unless @__lock&.held?

    @__lock.release if (@__count -= 1) == 0
    nil
  end
  alias __exit exit

  def synchronize
    __enter
    begin
      yield
    ensure
      __exit
    end
  end

  def mon_locked? = __lock.locked?
  def mon_owned? = __lock.held?
  def mon_check_owner = __lock.held? ? nil : raise(ThreadError, "current thread not owner")

  def wait_for_cond(condition, timeout)
    count = @__count
    condition.wait(__mutex, timeout) ? true : false
  ensure
    @__count = count
  end

  # CRuby has loaded monitor.rb before any program starts. Here that waits until MonitorMixin is used. It defines these
  # again, which draws no warning for a method that has an alias.
  def new_cond = ::MonitorMixin::ConditionVariable.new(self)
  Primitive.method_note_alias(Primitive.module_methods(self)[:new_cond])
  alias try_mon_enter try_enter
  alias mon_try_enter try_enter
  alias mon_enter enter
  alias mon_exit exit
  alias mon_synchronize synchronize
end

Internal::Autoload.register(Object, :MonitorMixin, "monitor")

Internal::Library_monitor = true
