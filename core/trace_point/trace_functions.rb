# autoload: Internal::TraceFunctions

module Internal
  # `set_trace_func`, for all threads or for one.
  module TraceFunctions
    EVENTS = Tracer.event_set(%i[line call return c_call c_return class end raise])

    @hooks = []

    # `thread` is nil for all.
    def self.set(function, thread, receiver)
      replaced, @hooks = @hooks.partition { |hook| Primitive.same?(hook.thread, thread) }
      replaced.each { |hook| Tracer.remove(hook) }
      add(function, thread, receiver) unless function.nil?
    end

    def self.add(function, thread, receiver)
      raise TypeError, "trace_func needs to be Proc" unless Primitive.proc?(function)

      was_reported = Tracer.wants?(:c_return)
      @hooks << Tracer::Hook.new(EVENTS, thread) { |event| report(function, event) }
      Tracer.add(@hooks.last)
      # The VM did not see this call begin, so it would not report its end.
      Tracer.fire(TraceEvent.at_caller(:c_return, function).on(receiver)) if !was_reported && Tracer.wants?(:c_return)
      function
    end

    def self.report(function, event)
      owner = event.defined_class
      owner = Primitive.module_attached(owner) if owner && Primitive.singleton_class?(owner)
      function.call(event.name.name.tr("_", "-"), event.path, event.line, event.method_id, event.kept_binding, owner)
    end
  end
end
