# autoload: TracePoint

class TracePoint
  class << self
    def allocate = raise(TypeError, "allocator undefined for #{Convert.module_name(self)}")

    def new(*events, &block)
      events = Tracer.event_set(events)
      raise ArgumentError, "must be called with a block" unless block

      Primitive.allocate(self).__setup(events, block)
    end

    def trace(*events, &)
      trace_point = new(*events, &)
      trace_point.enable
      trace_point
    end

    def allow_reentry
      event = Primitive.running_event or raise "No need to allow reentrance."
      raise ArgumentError, "no block given" unless block_given?

      begin
        Primitive.set_running_event(nil)
        yield
      ensure
        Primitive.set_running_event(event)
      end
    end

    def stat = raise(NotImplementedError, "TracePoint.stat describes CRuby's own lists of hooks")
  end

  def __setup(events, block)
    @__events = events
    @__block = block
    self
  end

  def initialize_copy(_) = TracePoint.allocate

  def enable(target: nil, target_line: nil, target_thread: :default)
    was_enabled = enabled?
    target_thread = (Thread.current if block_given? && !target && !target_line) if target_thread == :default
    __enable(target, target_line, target_thread)
    return was_enabled unless block_given?

    begin
      yield
    ensure
      was_enabled ? __enable(nil, nil, nil) : __disable
    end
  end

  def disable
    was_enabled = enabled?
    raise ArgumentError, "can't disable a targeting TracePoint in a block" if block_given? && @__hook&.codes

    __disable
    return was_enabled unless block_given?

    begin
      yield
    ensure
      was_enabled ? __enable(nil, nil, nil) : __disable
    end
  end

  def enabled? = !@__hook.nil?

  def __enable(target, line, thread)
    raise ArgumentError, "can not override target_thread filter" if thread && @__hook&.thread
    raise Errors.wrong_type(thread, "VM/thread") if thread && !Primitive.kind_of?(thread, Thread)
    raise ArgumentError, "can't nest-enable a targeting TracePoint" if @__hook && (target || @__hook.codes)
    raise ArgumentError, "only target_line is specified" if line && !target
    return if @__hook

    hook = Tracer::Hook.new(@__events, thread) { @__block.call(self) }
    hook.note_block(@__block)
    hook.aim(target, line) if target
    Tracer.add(@__hook = hook)
  end

  def __disable
    Tracer.remove(@__hook) if @__hook
    @__hook = nil
  end

  def event = __event.name
  def lineno = __event.line
  def path = __event.path
  def method_id = __event.method_id
  def callee_id = __event.callee_id
  def defined_class = __event.defined_class
  def binding = __event.binding
  def self = __event.receiver
  def parameters = __event(:call, :return, :b_call, :b_return, :c_call, :c_return).parameters
  def return_value = __event(:return, :b_return, :c_return).value
  def raised_exception = __event(:raise, :rescue).value
  def eval_script = __event(:script_compiled).value[1]

  def instruction_sequence
    code, source = __event(:script_compiled).value
    path = Primitive.code_path(code)
    Primitive.allocate(RubyVMStandIn::VM::InstructionSequence).__setup(code, path, source ? nil : Loader.resolved(path))
  end

  def inspect
    event = Primitive.running_event or return "#<TracePoint:#{enabled? ? "enabled" : "disabled"}>"

    case event.name
    when :call, :return, :c_call, :c_return then "#<TracePoint:#{event.name} '#{event.method_id}' #{event.place}>"
    when :thread_begin, :thread_end then "#<TracePoint:#{event.name} #{Convert.inspect(event.receiver)}>"
    else "#<TracePoint:#{event.name} #{event.place}>"
    end
  end

  def __event(*names)
    event = Primitive.running_event or raise "access from outside"
    raise "not supported by this event" unless names.empty? || names.include?(event.name)

    event
  end
end
