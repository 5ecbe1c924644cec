module Internal
  # TracePoints.
  module CAPI
    # By their bits in an rb_event_flag_t.
    EVENTS = %i[
      line class end call return c_call c_return raise b_call b_return thread_begin thread_end fiber_switch
      script_compiled rescue
    ].freeze

    def self.trace_point(thread, bits, &hook)
      TracePoint.new(*EVENTS.select.with_index { |_event, index| bits[index] == 1 }) do |trace_point|
        hook.call(trace_point) if !thread || Primitive.same?(thread, Thread.current)
      end
    end

    def self.rb_tracepoint_enabled_p(trace_point) = trace_point.enabled?

    def self.rb_tracepoint_enable(trace_point)
      trace_point.enable
      undefined
    end

    def self.rb_tracepoint_disable(trace_point)
      trace_point.disable
      undefined
    end

    #: (event) -> unsigned
    def self.rb_tracearg_event_flag(trace_point) = 1 << EVENTS.index(trace_point.event)
    #: (event) -> VALUE
    def self.rb_tracearg_event(trace_point) = trace_point.event
    #: (event) -> VALUE
    def self.rb_tracearg_lineno(trace_point) = trace_point.lineno
    #: (event) -> VALUE
    def self.rb_tracearg_path(trace_point) = trace_point.path
    #: (event) -> VALUE
    def self.rb_tracearg_method_id(trace_point) = trace_point.method_id
    #: (event) -> VALUE
    def self.rb_tracearg_callee_id(trace_point) = trace_point.callee_id
    #: (event) -> VALUE
    def self.rb_tracearg_defined_class(trace_point) = trace_point.defined_class
    #: (event) -> VALUE
    def self.rb_tracearg_binding(trace_point) = trace_point.binding
    #: (event) -> VALUE
    def self.rb_tracearg_self(trace_point) = trace_point.self
    #: (event) -> VALUE
    def self.rb_tracearg_parameters(trace_point) = trace_point.parameters
    #: (event) -> VALUE
    def self.rb_tracearg_return_value(trace_point) = trace_point.return_value
    #: (event) -> VALUE
    def self.rb_tracearg_raised_exception(trace_point) = trace_point.raised_exception
    #: (event) -> VALUE
    def self.rb_tracearg_eval_script(trace_point) = trace_point.eval_script
    #: (event) -> VALUE
    def self.rb_tracearg_instruction_sequence(trace_point) = trace_point.instruction_sequence
  end
end
