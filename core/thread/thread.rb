# autoload: Thread
class Thread
  class << self
    def allocate = raise(TypeError, "allocator undefined for #{Convert.module_name(self)}")

    ruby2_keywords def new(*arguments, &)
      thread = Primitive.allocate(self)
      thread.__send__(:initialize, *arguments, &)
      thread.__task
      thread
    end

    ruby2_keywords def start(*arguments, &body)
      raise ArgumentError, "tried to create Proc object without a block" unless body

      Primitive.allocate(self).__start(body, arguments)
    end
    alias fork start

    def current = Scheduler.current.thread
    def main = (Scheduler.current.actor&.task || Scheduler.main).thread
    def list = Scheduler.tasks.select { |task| Primitive.same?(task.actor, Scheduler.current.actor) }.map(&:thread)
    def exit = current.kill
    def abort_on_exception = Task.all_abort
    def report_on_exception = Task.all_report
    def ignore_deadlock = Scheduler.ignores_deadlock || false
    def pending_interrupt?(kind = nil) = current.pending_interrupt?(kind)

    def abort_on_exception=(flag)
      Task.all_abort = flag ? true : false
    end

    def report_on_exception=(flag)
      Task.all_report = flag ? true : false
    end

    def ignore_deadlock=(flag)
      Scheduler.ignores_deadlock = flag ? true : false
    end

    def kill(thread)
      raise Errors.wrong_type(thread, "VM/thread") unless Primitive.kind_of?(thread, Thread)

      thread.kill
    end

    def each_caller_location(start = 1, length = nil, **nil)
      raise Errors.local_jump("no block given", :noreason, nil) unless block_given?

      Internal::Backtrace.of_caller(start, length)&.each { |location| yield location }
      nil
    end

    def pass
      Scheduler.pass
      nil
    end

    def stop
      raise ThreadError, "stopping only thread\n\tnote: use sleep to stop forever" if Scheduler.alone?

      Scheduler.sleep_until(nil, true)
      nil
    end

    def handle_interrupt(mask)
      raise ArgumentError, "block is needed." unless block_given?

      mask = Primitive.hash_copy(Convert.to_hash(mask))
      mask.each_value do |timing|
        raise ArgumentError, "unknown mask signature" unless %i[immediate on_blocking never].include?(timing)
      end
      Scheduler.current.with_mask(mask) { yield }
    end
  end

  ruby2_keywords def initialize(*arguments, &body)
    raise ThreadError, "must be called with a block" unless body
    raise ThreadError, "already initialized thread#{" -#{__place}" if __place}" if @__task

    __start(body, arguments)
  end

  def initialize_copy(_) = Thread.allocate

  def __start(body, arguments)
    __attach(Task.new).__task.start(body, arguments)
    self
  end

  def __attach(task)
    @__task = task
    task.thread = self
  end

  def __task
    @__task or raise ThreadError, "uninitialized thread - check '#{Convert.class_name(self)}#initialize'"
  end

  def __place
    place = __task.body&.source_location
    " #{place[0]}:#{place[1]}" if place
  end

  def join(timeout = nil)
    task = __task
    timeout = Convert.to_double(timeout) unless timeout.nil?
    raise ThreadError, "Target thread must not be current thread" if task.current?
    raise ThreadError, "Target thread must not be main thread" if task.main?

    Scheduler.pass if timeout && timeout <= 0
    deadline = Intervals.deadline(Bounds.max(timeout, 0)) unless timeout.nil? || timeout == Float::INFINITY
    return unless task.join(deadline)

    task.error ? Exceptions.throw(task.error) : self
  end

  def value
    join
    __task.value
  end

  def kill
    __task.kill
    self
  end
  alias terminate kill
  alias exit kill

  def raise(*arguments, **keywords)
    task = __task
    return unless task.alive?

    task.interrupt(Fibers.exception_for(arguments, keywords))
    Scheduler.pass unless task.current?
    nil
  end

  def wakeup
    raise ThreadError, "killed thread" unless __task.alive?

    __task.wake_up
    self
  end

  def run
    wakeup
    Scheduler.pass
    self
  end

  def alive? = __task.alive?
  def stop? = !__task.alive? || __task.waiting ? true : false

  def status
    task = __task
    return task.error ? nil : false unless task.alive?

    +(task.waiting ? "sleep" : task.status_name)
  end

  def pending_interrupt?(kind = nil)
    unless kind.nil? || Primitive.module?(kind) || !__task.pending?(nil)
      raise TypeError, "class or module required for rescue clause"
    end

    __task.pending?(kind)
  end

  def [](key)
    key = Convert.to_sym(key)
    __task.fiber.__locals&.[](key)
  end

  def []=(key, value)
    key = Convert.to_sym(key)
    __check_locals
    locals = __task.fiber.__locals ||= {}
    value.nil? ? locals.delete(key) : locals[key] = value
  end

  def fetch(key, default = undefined)
    Warnings.warn("block supersedes default value argument") if block_given? && !Primitive.undefined?(default)
    value = self[key]
    return value unless value.nil?
    return yield key if block_given?
    return default unless Primitive.undefined?(default)

    raise Errors.key("key not found: #{Convert.inspect(key)}", self, key)
  end

  def __check_locals
    raise Errors.frozen(self, "can't modify frozen thread locals") if Primitive.frozen?(self)
  end

  def key?(key) = !self[key].nil?
  def keys = __task.fiber.__locals&.keys || []

  def thread_variable_get(key)
    key = Convert.to_sym(key)
    __task.variables&.[](key)
  end

  def thread_variable_set(key, value)
    __check_locals
    key = Convert.to_sym(key)
    variables = __task.variables ||= {}
    value.nil? ? variables.delete(key) : variables[key] = value
    value
  end

  def thread_variable?(key) = !thread_variable_get(key).nil?
  def thread_variables = __task.variables&.keys || []

  def name = __task.name
  def priority = __task.priority
  def group = __task.group || ThreadGroup::Default
  def abort_on_exception = __task.aborts
  def report_on_exception = __task.reports

  # Every thread runs on the process's only native one.
  def native_thread_id = (Primitive.sys_getpid if alive?)

  def name=(name)
    unless name.nil?
      name = Posix.c_string(name)
      encoding = name.encoding
      raise ArgumentError, "ASCII incompatible encoding (#{encoding})" unless encoding.ascii_compatible?
    end
    __task.name = name && Primitive.freeze(Primitive.string_copy(name))
  end

  def priority=(priority)
    __task.priority = Bounds.clamp(Convert.to_c_int(priority), -3, 3)
  end

  def abort_on_exception=(flag)
    __task.aborts = flag ? true : false
  end

  def report_on_exception=(flag)
    __task.reports = flag ? true : false
  end

  def backtrace(*range) = (Fibers.backtrace(__task.coroutine, range)&.map(&:to_s) if alive?)
  def backtrace_locations(*range) = (Fibers.backtrace(__task.coroutine, range) if alive?)

  def to_s
    task = __task
    label = "@#{task.name}" if task.name
    text = "#<#{Convert.class_name(self)}:#{Convert.address(self)}#{label}#{__place} #{task.status_name}>"
    text.ascii_only? ? text.b : text
  end
  alias inspect to_s
end
