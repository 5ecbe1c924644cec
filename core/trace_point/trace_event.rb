# autoload: Internal::TraceEvent

module Internal
  # What TracePoint's readers tell of one event. It happens in a frame of users' code, or in a core method called there.
  class TraceEvent
    attr_reader :name, :value, :code, :line

    # An event that the core itself finds. `raise` and `method_missing` count as their caller, as in a backtrace.
    def self.at_caller(name, value)
      code, line = Program.caller_place
      event = new(name, value, Primitive.caller_environment, code, line || 0)
      core_code, entry, *receiver = Primitive.called_core_method
      return event unless code && core_code && VisibleFrames.method?(core_code)
      return event if Primitive.code_is_hidden(core_code) || VisibleFrames.raises?(core_code)

      event.in_core(entry, core_code)
      receiver.empty? ? event : event.on(receiver[0])
    end

    # The environment is nil if the frame is native.
    def initialize(name, value, environment, code, line)
      @name = name
      @value = value
      @environment = environment
      @code = code
      @line = line
    end

    def in_core(entry, code)
      @is_in_core = true
      @core_entry = entry
      @core_code = code
      self
    end

    def on(receiver)
      @has_receiver = true
      @receiver = receiver
      self
    end

    def bit = Tracer::BITS[@name]
    def own_code? = !@is_in_core && @name != :raise
    def path = @code && Primitive.code_path(@code)
    def place = "#{path}:#{@line}"
    def entry = @is_in_core ? @core_entry : @environment && Primitive.environment_method(@environment)

    def method_id = entry ? Primitive.method_name(entry) : native_method && Primitive.code_name(native_method)
    def callee_id = entry ? Primitive.method_called_name(entry) : method_id
    def defined_class = entry ? Primitive.method_owner(entry) : native_method && Primitive.code_owner(native_method)

    def receiver
      return @receiver if @has_receiver
      return Primitive.main_object if @code.nil?

      @environment && !@is_in_core ? Primitive.environment_get(@environment, 0) : Evaluation.compiled_away
    end

    def binding
      return if @code.nil? || @name == :c_call || @name == :c_return

      Runtime.note_block_binding
      Primitive.allocate(Binding).__setup(@environment || Evaluation.compiled_away, path, @line)
    end

    # Nil, where `binding` would refuse.
    def kept_binding = (binding if @environment)

    def parameters
      return Signatures.parameters(entry) unless @name == :b_call || @name == :b_return

      callee = Primitive.environment_callee(@environment)
      Parameters.list(callee, !Primitive.proc?(callee) || callee.lambda?)
    end

    private

    # A native frame shows only its Code.
    def native_method
      code = @is_in_core ? @core_code : (@code unless @environment)
      code = Primitive.code_parent(code) while code && Primitive.code_kind(code) == Frames::BLOCK
      code if code && VisibleFrames.method?(code)
    end
  end
end
