# autoload: Internal::Posix
module Internal
  # The system's numbers under their C names, and the step from a primitive's negated errno to an exception.
  module Posix
    Primitive.define_system_constants(self, :errors, "")
    Primitive.define_system_constants(self, :signals, "")
    Primitive.define_system_constants(self, :files, "")
    Primitive.define_system_constants(self, :seeks, "")
    Primitive.define_system_constants(self, :internal, "")

    # `function` is the C function that CRuby names in the message.
    def self.error(result, detail = nil, function = nil)
      ErrorClasses.for(-result).new(detail, function)
    end

    def self.failed?(result) = Primitive.fixnum?(result) && result < 0

    def self.check(result, detail = nil, function = nil)
      raise error(result, detail, function) if failed?(result)

      result
    end

    # Repeats a call that a signal cut short, once the signal has been handled. One that came earlier would not.
    def self.restarting
      Scheduler.check_interrupts if Primitive.signal_pending?
      while Primitive.same?(result = yield, -EINTR)
        Scheduler.check_interrupts
      end
      result
    end

    def self.without_nul(string, what = "string")
      raise ArgumentError, "#{what} contains null byte" if Primitive.contains_nul(string)

      string
    end

    def self.c_string(value) = without_nul(Convert.to_str(value))
  end
end
