# autoload: Internal::Library_monitor, Monitor

class Monitor
  def initialize
    @__mutex = Thread::Mutex.new
    @__count = 0
  end

  def __mutex = @__mutex ||= Thread::Mutex.new

  def enter
    @__count = 0 if !__mutex.owned? && __mutex.lock
    @__count += 1
    nil
  end

  def try_enter
    return false unless __mutex.owned? || (__mutex.try_lock && (@__count = 0))

    @__count += 1
    true
  end

  def exit
    mon_check_owner
    __mutex.unlock if (@__count -= 1) == 0
    nil
  end

  def synchronize
    enter
    begin
      yield
    ensure
      self.exit
    end
  end

  def mon_locked? = __mutex.locked?
  def mon_owned? = __mutex.owned?
  def mon_check_owner = __mutex.owned? ? nil : raise(ThreadError, "current thread not owner")

  def wait_for_cond(condition, timeout)
    count = @__count
    condition.wait(__mutex, timeout) ? true : false
  ensure
    @__count = count
  end
end

Internal::Library_monitor = true
