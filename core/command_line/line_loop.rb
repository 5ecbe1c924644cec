# autoload: Internal::LineLoop

module Internal
  # The Kernel methods that exist only under -n and -p. Each changes `$_`.
  module LineLoop
    LAST_LINE = Abi::FRAME_LAST_LINE

    def self.define_helpers
      %i[sub gsub chop chomp].each do |name|
        Kernel.define_method(name) { |*arguments, &block| LineLoop.change(name, arguments, block) }
        Kernel.__send__(:module_function, name)
      end
    end

    def self.change(name, arguments, block)
      line = Primitive.caller_frame_local(LAST_LINE)
      unless Primitive.string?(line)
        raise TypeError, "$_ value need to be String (#{line.nil? ? "nil" : Convert.class_name(line)} given)"
      end

      changed = line.__send__(name, *arguments, &block)
      Primitive.set_caller_frame_local(LAST_LINE, changed)
      changed
    end
  end
end
