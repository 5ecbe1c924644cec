module Internal
  # Where a program's text shows no use of a feature, its native code assumes that Runtime lacks the method that is
  # defined here on the first use. That code is then given up, like any whose assumptions fail.
  module Runtime
    def self.note_block_binding = @has_block_binding ||= def self.block_binding_was_made = nil

    # This one is taken back, so native code returns once tracing ends.
    def self.note_traced_instructions(are_traced)
      are_traced ||= Primitive.has_ractors
      return if Primitive.same?(are_traced, @has_traced_instructions || false)

      @has_traced_instructions = are_traced
      return singleton_class.remove_method(:instructions_are_traced) unless are_traced

      def self.instructions_are_traced = nil
    end

    def self.frame_reader_taken? = @has_frame_reader

    # For a profile: the names of those defined so far.
    def self.first_uses = [@has_block_binding, @has_frame_reader].compact

    # A Method object lets any call reach a method that looks at its caller's frame.
    def self.note_method_taken(method)
      @has_frame_reader ||= def self.frame_reader_was_taken = nil if frame_reader?(method)
    end

    # An alias only affects the code that has its name.
    def self.note_alias(method, name)
      Primitive.frame_reader_alias_add(name) if frame_reader?(method)
    end

    def self.frame_reader?(method)
      return false unless Primitive.method_is_core(method)

      case Primitive.method_name(method)
      when :binding, :eval, :local_variables, :block_given?, :iterator?, :__method__, :__callee__, :last_match, :nesting
        Primitive.caller_position
      end
    end
  end
end
