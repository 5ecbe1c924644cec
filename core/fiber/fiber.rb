# autoload: Fiber, Internal::Fibers
class Fiber
  def self.current = Fibers.current

  def self.yield(*values)
    result = Primitive.coroutine_yield(values)
    return result unless Primitive.undefined?(result)

    Fibers.current.__act_on_interruption
    raise FiberError, "attempt to yield on a not resumed fiber"
  end

  def self.blocking? = Fibers.current.__blocking && 1

  def self.blocking
    fiber = Fibers.current
    was_blocking = fiber.__blocking
    begin
      fiber.__blocking = true
      yield fiber
    ensure
      fiber.__blocking = was_blocking
    end
  end

  def self.[](key)
    key = Convert.to_sym(key)
    Fibers.current.__storage&.[](key)
  end

  def self.[]=(key, value)
    key = Convert.to_sym(key)
    fiber = Fibers.current
    value.nil? ? fiber.__storage&.delete(key) : (fiber.__storage ||= {})[key] = value
  end

  def self.scheduler = Scheduler.current.hooks
  def self.current_scheduler = Scheduler.hooks
  def self.set_scheduler(hooks) = Scheduler.install_hooks(hooks)

  def self.schedule(...)
    hooks = Scheduler.current.hooks or raise "No scheduler is available!"
    hooks.fiber(...)
  end

  # `__locals` is what Thread#[] reads.
  attr_accessor :__blocking, :__storage, :__locals

  def initialize(blocking: false, storage: true, &body)
    raise ArgumentError, "tried to create Proc object without a block" unless body

    @__body = body
    @__blocking = blocking ? true : false
    @__storage = Primitive.same?(storage, true) ? Fibers.inherited_storage : Fibers.checked_storage(storage)
    @__coroutine = Primitive.coroutine_for_fiber(self)
  end

  def initialize_copy(_)
    @__coroutine = @__body = @__storage = @__locals = nil
    super
  end

  def __adopt(coroutine)
    @__blocking = true
    @__coroutine = coroutine
    Primitive.coroutine_set_fiber(coroutine, self)
    self
  end

  def __coroutine = @__coroutine || raise(FiberError, "uninitialized fiber")
  def __state = Primitive.coroutine_state(__coroutine)

  def __run(arguments)
    Tracer.switched_fiber if Primitive.tracing?
    Primitive.coroutine_call_body(@__body, arguments)
  end

  ruby2_keywords def resume(*values)
    result = Primitive.coroutine_resume(@__coroutine, values)
    return result unless Primitive.undefined?(result)

    Fibers.current.__act_on_interruption
    raise FiberError, Fibers.obstacle_to_resume(__coroutine)
  end

  ruby2_keywords def transfer(*values)
    return values.size > 1 ? values : values[0] if __state == Fibers::RUNNING

    obstacle = Fibers.obstacle_to_transfer(@__coroutine)
    raise FiberError, obstacle if obstacle
    result = Primitive.coroutine_transfer(@__coroutine, values)
    Primitive.undefined?(result) ? Fibers.current.__act_on_interruption : result
  end

  def raise(*arguments, **keywords)
    exception = Fibers.exception_for(arguments, keywords)
    raise FiberError, "cannot raise exception on unborn fiber" if __state == Fibers::CREATED

    target = @__coroutine
    target = Primitive.coroutine_resuming(target) while Primitive.coroutine_resuming(target)
    Fibers.of(target).__interrupt(exception)
  end

  def kill
    return self if @__killed || __state == Fibers::FINISHED
    raise FiberError, "Attempt to kill a fiber belonging to another thread" if Fibers.foreign?(@__coroutine)

    @__killed = true
    if __state == Fibers::CREATED
      Primitive.coroutine_discard(@__coroutine)
    elsif Primitive.coroutine_resuming(@__coroutine)
      __note_interruption(:kill)
    else
      __interrupt(:kill)
    end
    self
  end

  # Makes it raise an exception, or with :kill end, now.
  def __interrupt(interruption)
    state = __state
    raise FiberError, Fibers.obstacle_to_resume(@__coroutine) if state == Fibers::FINISHED
    raise FiberError, "fiber called across threads" if Fibers.foreign?(@__coroutine)

    if state == Fibers::RUNNING
      @__interruption = interruption
      return __act_on_interruption
    end
    __note_interruption(interruption)
    state == Fibers::YIELDED ? resume : transfer
  end

  def __note_interruption(interruption)
    @__interruption = interruption
    Primitive.coroutine_interrupt(@__coroutine)
  end

  def __act_on_interruption
    interruption = @__interruption or return
    @__interruption = nil
    Exceptions.throw(interruption) unless Primitive.same?(interruption, :kill)
    @__body ? Primitive.jump_throw(@__coroutine, nil) : Scheduler.current.die
  end

  def alive? = __state != Fibers::FINISHED
  def blocking? = @__blocking

  def storage
    Fibers.check_own(self)
    @__storage ? Primitive.hash_copy(@__storage) : {}
  end

  def storage=(storage)
    Warnings.experimental("Fiber#storage= is experimental and may be removed in the future!")
    Fibers.check_own(self)
    @__storage = Fibers.checked_storage(storage)
  end

  def backtrace(*range) = (Fibers.backtrace(@__coroutine, range)&.map(&:to_s) if alive?)
  def backtrace_locations(*range) = (Fibers.backtrace(@__coroutine, range) if alive?)

  def to_s
    place = @__body&.source_location
    status = "#{Fibers::STATE_NAMES[__state]}#{" by resuming" if Primitive.coroutine_resuming(@__coroutine)}"
    "#<#{Convert.class_name(self)}:#{Convert.address(self)}#{" #{place[0]}:#{place[1]}" if place} (#{status})>"
  end
  alias inspect to_s

  Primitive.coroutine_install_entries(Methods.own(self, :resume), Methods.own(Primitive.singleton_class(self), :yield))
end

module Internal
  module Fibers
    CREATED = Abi::COROUTINE_CREATED
    RUNNING = Abi::COROUTINE_RUNNING
    YIELDED = Abi::COROUTINE_YIELDED
    SUSPENDED = Abi::COROUTINE_SUSPENDED
    FINISHED = Abi::COROUTINE_FINISHED
    STATE_NAMES = %w[created resumed suspended suspended terminated]

    NO_STACK = "can't allocate machine stack to fiber: Cannot allocate memory"

    def self.current = of(Primitive.coroutine_running)
    def self.of(coroutine) = Primitive.coroutine_fiber(coroutine) || Primitive.allocate(Fiber).__adopt(coroutine)

    # For Fiber#raise and Thread#raise, which never raise `$!` again.
    def self.exception_for(arguments, keywords)
      Exceptions.build(arguments.empty? && keywords.empty? ? [+""] : arguments, keywords)
    end

    def self.foreign?(coroutine)
      !Primitive.same?(Primitive.coroutine_root(coroutine), Primitive.coroutine_root(Primitive.coroutine_running))
    end

    def self.obstacle_to_resume(coroutine)
      state = Primitive.coroutine_state(coroutine)
      if state == FINISHED then "attempt to resume a terminated fiber"
      elsif state == RUNNING then "attempt to resume the current fiber"
      elsif Primitive.coroutine_resumer(coroutine) then "attempt to resume a resumed fiber (double resume)"
      elsif Primitive.coroutine_resuming(coroutine) then "attempt to resume a resuming fiber"
      elsif state == SUSPENDED then "attempt to resume a transferring fiber"
      elsif foreign?(coroutine) then "fiber called across threads"
      else NO_STACK
      end
    end

    def self.obstacle_to_transfer(coroutine)
      state = Primitive.coroutine_state(coroutine)
      if Primitive.coroutine_resuming(coroutine) then "attempt to transfer to a resuming fiber"
      elsif state == YIELDED then "attempt to transfer to a yielding fiber"
      elsif foreign?(coroutine) then "fiber called across threads"
      elsif state == FINISHED then "dead fiber called"
      elsif !Primitive.coroutine_prepare(coroutine) then NO_STACK
      end
    end

    def self.inherited_storage
      storage = Primitive.coroutine_fiber(Primitive.coroutine_running)&.__storage
      Primitive.hash_copy(storage) if storage
    end

    def self.checked_storage(storage)
      return if storage.nil?
      raise TypeError, "storage must be a hash" unless Primitive.hash?(storage)
      raise FrozenError, "storage must not be frozen" if Primitive.frozen?(storage)

      storage.each_key { |key| raise Errors.wrong_type(key, "Symbol") unless Primitive.symbol?(key) }
      Primitive.hash_copy(storage)
    end

    def self.check_own(fiber)
      return if Primitive.same?(fiber, current)

      raise ArgumentError, "Fiber storage can only be accessed from the Fiber it belongs to"
    end

    def self.backtrace(coroutine, range)
      raise Errors.arity(range.size, 0, 2) if range.size > 2

      Backtrace.select(Backtrace.locations(Primitive.coroutine_backtrace(coroutine)), range.fetch(0, 0), range[1])
    end
  end

  module Runtime
    def self.jump_left_stack(is_break, value)
      raise Errors.local_jump("break from proc-closure", :break, value) if is_break

      raise Errors.local_jump("unexpected return", :return, value)
    end
  end
end
