module Internal
  module Exceptions
    # The exception that `raise` would raise for these arguments, with its cause set.
    def self.build(arguments, keywords)
      cause = keywords ? Primitive.hash_delete(keywords, :cause) : undefined
      keywords = nil if keywords && Primitive.hash_size(keywords) == 0
      count = arguments.size + (keywords ? 1 : 0)
      raise Errors.arity(count, 0, 3) if count > 3
      raise ArgumentError, "only cause is given with no arguments" if count == 0 && !Primitive.undefined?(cause)

      exception = count == 0 ? Primitive.error_info || RuntimeError.new(+"") : make(arguments, keywords)
      Primitive.undefined?(cause) ? infer_cause(exception) : assign_cause(exception, cause)
      exception
    end

    def self.make(arguments, keywords)
      if keywords && arguments.size != 1
        arguments = Lists.copy(arguments) << keywords
        keywords = nil
      end
      source = arguments[0]
      if arguments.size == 1 && !keywords && (message = Convert.try_str(source))
        return RuntimeError.new(message)
      end

      exception = instantiate(source, arguments.size > 1 ? [arguments[1]] : [], keywords)
      exception.__send__(:set_backtrace, arguments[2]) if arguments.size == 3
      exception
    end

    def self.instantiate(source, arguments, keywords)
      # The core's messages are frozen literals, but users may append to a message.
      arguments[0] = Primitive.string_copy(arguments[0]) if literal?(arguments[0]) && Primitive.raised_by_core?
      exception = if Primitive.method_find(Primitive.dispatch_class(source), :exception)
                    Primitive.send_with(source, :exception, arguments, keywords, nil)
                  else
                    Convert.check_call(source, :exception, *arguments)
                  end
      raise TypeError, "exception class/object expected" if Primitive.undefined?(exception)
      raise TypeError, "exception object expected" unless Primitive.kind_of?(exception, Exception)

      exception
    end

    def self.literal?(message) = Primitive.string?(message) && Primitive.frozen?(message)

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
      Primitive.throw_exception(exception)
    end

    def self.record_trace(exception)
      return if Methods.builtin?(exception, :backtrace) ? exception.__has_backtrace? : exception.__send__(:backtrace)

      trace = Primitive.backtrace_capture(-1)
      exception.__record_trace(trace)
      exception.__send__(:set_backtrace, Backtrace.strings(trace)) unless Methods.builtin?(exception, :set_backtrace)
    end

    def self.raise_new(exception)
      infer_cause(exception)
      self.throw(exception)
    end

    # What `ruby` prints for an exception that nothing rescued.
    def self.report(exception) = Report.new(Exception.to_tty?, false, {}).render(exception) << Report.hint(exception)

    def self.backtrace_limit = @backtrace_limit

    def self.backtrace_limit=(limit)
      @backtrace_limit = limit
    end
  end
end

module Kernel
  def raise(*arguments, **keywords) = Exceptions.throw(Exceptions.build(arguments, keywords))
  alias fail raise

  module_function :raise, :fail
end
