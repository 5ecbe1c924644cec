module Internal
  module Exceptions
    # The exception that `raise` would raise for these arguments, with its cause set.
    def self.build(arguments, keywords)
      cause = keywords ? Primitive.hash_delete(keywords, :cause) : undefined
      keywords = nil if keywords && Primitive.hash_size(keywords) == 0
      is_bare = arguments.empty? && !keywords
      raise ArgumentError, "only cause is given with no arguments" if is_bare && !Primitive.undefined?(cause)

      exception = is_bare ? Primitive.error_info || RuntimeError.new(+"") : make(arguments, keywords)
      Primitive.undefined?(cause) ? infer_cause(exception) : assign_cause(exception, cause)
      exception
    end

    # Keywords count as one more argument.
    def self.make(arguments, keywords = nil)
      arguments = Lists.copy(arguments) << keywords if keywords
      raise Errors.arity(arguments.size, 0, 3) if arguments.size > 3

      source, message, backtrace = arguments
      if arguments.size == 1
        message = Convert.try_str(source)
        return message ? RuntimeError.new(own_message(message)) : checked(Convert.check_call(source, :exception))
      end
      exception = checked(Convert.check_call(source, :exception, own_message(message)))
      exception.__send__(:set_backtrace, backtrace) if arguments.size == 3
      exception
    end

    # The exception that another object stands for, or `undefined`.
    def self.stood_for(object)
      Convert.check_call(object, :exception)
    rescue StandardError
      undefined
    end

    def self.checked(exception)
      raise TypeError, "exception class/object expected" if Primitive.undefined?(exception)
      raise TypeError, "exception object expected" unless Primitive.kind_of?(exception, Exception)

      exception
    end

    # The core's messages are frozen literals, but users may append to a message.
    def self.own_message(message)
      is_literal = Primitive.string?(message) && Primitive.frozen?(message) && Primitive.raised_by_core?
      is_literal ? Primitive.string_copy(message) : message
    end

    def self.infer_cause(exception)
      cause = Primitive.error_info
      return unless cause && Primitive.undefined?(Primitive.ivar_get(exception, :@__cause))

      link(exception, cause) unless caused_by?(cause, exception)
    end

    def self.assign_cause(exception, cause)
      return settle_cause(exception) if Primitive.nil?(cause)
      raise TypeError, "exception object expected" unless Primitive.kind_of?(cause, Exception)
      return if Primitive.same?(cause, exception)
      raise ArgumentError, "circular causes" if caused_by?(cause, exception)

      link(exception, cause)
    end

    def self.link(exception, cause)
      return if Primitive.frozen?(exception)

      exception.__cause = cause
      settle_cause(cause)
    end

    # From here on no cause is inferred for it.
    def self.settle_cause(exception)
      Primitive.ivar_set(exception, :@__cause, nil) if Primitive.undefined?(Primitive.ivar_get(exception, :@__cause))
    end

    def self.caused_by?(exception, root)
      while Primitive.kind_of?(exception, Exception)
        return true if Primitive.same?(exception, root)

        exception = Primitive.ivar_get(exception, :@__cause)
        return false if Primitive.undefined?(exception)
      end
      false
    end

    def self.throw(exception)
      record_trace(exception) unless Primitive.frozen?(exception)
      Report.trace(exception) if $DEBUG
      Tracer.raised(exception) if Primitive.tracing?
      Primitive.throw_exception(exception)
    end

    def self.record_trace(exception)
      return if Methods.builtin?(exception, :backtrace) ? exception.__has_backtrace? : own_backtrace(exception)

      trace = Primitive.backtrace_mark
      exception.__record_trace(trace)
      return if Methods.builtin?(exception, :set_backtrace)

      exception.__send__(:set_backtrace, Backtrace.strings(Primitive.backtrace_expand(trace)))
    end

    # A broken `backtrace` raises in its turn, and must not be asked about that error.
    def self.own_backtrace(exception)
      outer_error = Primitive.error_info
      Recursion.guard(:backtrace, Exception) { |recursive| exception.__send__(:backtrace) unless recursive }
    rescue ArgumentError, NoMethodError
      Primitive.set_error_info(outer_error)
      nil
    end

    def self.raise_new(exception)
      infer_cause(exception)
      self.throw(exception)
    end

    # What `ruby` prints for an exception that nothing rescued.
    # The list of causes stops before `reported`.
    def self.report(exception, reported = nil)
      Report.new(Exception.to_tty?, false, {}).render(exception, reported) << Report.hint(exception)
    end

    def self.backtrace_limit = @backtrace_limit

    def self.backtrace_limit=(limit)
      @backtrace_limit = limit
    end
  end
end

class BasicObject
  # What a plain `raise` in the core calls.
  # It asks an exception for no conversion, since a user's `method_missing` would raise another, and so on.
  def __raise(*arguments, **keywords)
    is_ready = arguments.size == 1 && keywords.empty? && Primitive.kind_of?(arguments[0], ::Exception)
    is_ready ? Exceptions.raise_new(arguments[0]) : Exceptions.throw(Exceptions.build(arguments, keywords))
  end
  Primitive.shortcut_install(self, :__raise)
end

module Kernel
  def raise(*arguments, **keywords) = Exceptions.throw(Exceptions.build(arguments, keywords))
  Primitive.shortcut_install(self, :raise)
  alias fail raise

  module_function :raise, :fail
end
