# autoload: Internal::Tracer

module Internal
  # Keeps the hooks of TracePoint and `set_trace_func`, tells the VM which events they want, and calls them.
  module Tracer
    # In the order of `Event` in runtime/vm/tracing.h. A set of events has a bit for each.
    EVENTS = %i[
      line call return b_call b_return rescue c_call c_return
      class end raise thread_begin thread_end fiber_switch script_compiled
    ].freeze
    BITS = EVENTS.each_with_index.to_h { |name, index| [name, 1 << index] }
    BITS[:a_call] = BITS[:call] | BITS[:b_call] | BITS[:c_call]
    BITS[:a_return] = BITS[:return] | BITS[:b_return] | BITS[:c_return]
    # Native code has none of these.
    VM_EVENTS = BITS[:class] - 1

    # A block that wants some events: from one thread or all, and from some codes or all.
    class Hook
      attr_reader :events, :thread, :codes

      def initialize(events, thread, &action)
        @events = events
        @thread = thread
        @action = action
      end

      # Narrows it to a method or a Proc with the code inside that, and perhaps to one line.
      def aim(target, line)
        definition = Primitive.kind_of?(target, Method) || Primitive.kind_of?(target, UnboundMethod) ? target.__entry : target
        root = Primitive.callable_code(definition) || (Primitive.proc?(target) && Primitive.callable_code(Parameters.definition(target)))
        raise ArgumentError, "specified target is not supported" if !root || Primitive.code_is_core(root)
        raise ArgumentError, "target_line is specified, but line event is not specified" if line && @events & BITS[:line] == 0

        @line = Convert.to_c_int(line) if line
        @codes = Primitive.unit_codes(root).select { |code| within?(code, root) }
        @block_method = definition if !Primitive.proc?(target) && Primitive.code_kind(root) == Frames::BLOCK
        raise ArgumentError, "can not enable any hooks" if @codes.none? { |code| @events & possible_events(code) != 0 }
      end

      def call(event)
        @action.call(event) if @events & event.bit != 0 && (!@thread || Primitive.same?(@thread, Thread.current)) && aimed_at?(event)
      end

      def cancel = @events = 0
      def needs_vm? = @events & VM_EVENTS != 0 || (@events & BITS[:raise] != 0 && @reads_frames)

      # A native frame has no `self` or Binding to show, so a block that may ask for those must keep code on the VM.
      def note_block(block)
        code = Primitive.callable_code(Parameters.definition(block))
        @reads_frames = code && (Primitive.unit_mentions(code, "binding") || Primitive.unit_mentions(code, "self"))
      end

      private

      def within?(code, root)
        code = Primitive.code_parent(code) until code.nil? || Primitive.same?(code, root)
        !code.nil?
      end

      def possible_events(code)
        Tracer.trace_points(code).inject(@block_method ? BITS[:call] | BITS[:return] : 0) do |events, (line, name)|
          name == :line && @line && @line != line ? events : events | BITS[name]
        end
      end

      def aimed_at?(event)
        return true unless @codes
        return false unless event.own_code? && Lists.index(@codes, event.code)

        case event.name
        when :line then !@line || @line == event.line
        when :call, :return then Primitive.code_kind(event.code) == Frames::METHOD || runs_block_method?(event.entry)
        else true
        end
      end

      # One block may be the body of several methods.
      def runs_block_method?(entry)
        @block_method && Primitive.method_name(entry) == Primitive.method_name(@block_method) &&
          Primitive.same_definition?(entry, @block_method)
      end
    end

    # In the order that they are called: the newest first, and those with a target last. It is replaced, never changed.
    @hooks = []
    @wanted = 0

    def self.trace_points(code) = Primitive.code_events(code).map { |line, number| [line, EVENTS[number]] }

    def self.event_set(names)
      return (1 << EVENTS.size) - 1 if names.empty?

      names.inject(0) do |events, name|
        name = Convert.convert(name, Symbol, :to_sym) unless Primitive.symbol?(name)
        events | (BITS[name] || raise(ArgumentError, "unknown event: #{name}"))
      end
    end

    def self.add(hook)
      global, aimed = [hook, *@hooks].partition { |each| each.codes.nil? }
      @hooks = global + aimed
      update(hook.codes)
    end

    def self.remove(hook)
      hook.cancel
      @hooks -= [hook]
      update(hook.codes)
    end

    def self.update(changed_codes)
      @wanted = union(@hooks)
      Runtime.note_traced_instructions(@hooks.any?(&:needs_vm?))
      changed_codes&.each do |code|
        Primitive.code_set_events(code, union(@hooks.select { |hook| hook.codes && Lists.index(hook.codes, code) }))
      end
      Primitive.trace_set_events(union(@hooks.reject(&:codes)), @wanted)
    end

    def self.union(hooks) = hooks.inject(0) { |events, hook| events | hook.events }

    def self.wants?(name) = @wanted & BITS[name] != 0 && !Primitive.running_event

    def self.fire(event)
      error = Primitive.error_info
      begin
        Primitive.set_running_event(event)
        Lists.each(@hooks) { |hook| hook.call(event) }
        Primitive.set_error_info(error)
      ensure
        Primitive.set_running_event(nil)
      end
    end

    def self.raised(exception) = (fire(TraceEvent.at_caller(:raise, exception)) if wants?(:raise))

    # A file has no `source`.
    def self.compiled(code, source) = (fire(TraceEvent.at_caller(:script_compiled, [code, source])) if wants?(:script_compiled))

    def self.thread_event(name) = (fire(TraceEvent.new(name, nil, nil, nil, 0).on(Thread.current)) if wants?(name))

    def self.thread_ended
      thread_event(:thread_end)
      TraceFunctions.set(nil, Thread.current, nil)
    end

    def self.switched_fiber = (fire(TraceEvent.at_caller(:fiber_switch, nil).on(Thread.current)) if wants?(:fiber_switch))
  end

  module Runtime
    def self.trace_event(number, environment, line, value, core_method, receiver)
      event = TraceEvent.new(Tracer::EVENTS[number], value, environment, Evaluation.code_of(environment), line)
      Tracer.fire(core_method ? event.in_core(core_method, Primitive.callable_code(core_method)).on(receiver) : event)
    end

    # An exception that ends a fiber is raised again in the next.
    def self.trace_fiber_switch(error)
      Tracer.switched_fiber
      Tracer.raised(error) if error
    end
  end
end
