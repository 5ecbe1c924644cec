# autoload: Internal::Functions
module Internal
  # Making Procs from Procs and Methods.
  module Functions
    def self.copy(proc) = Copying.with_variables(Primitive.proc_copy(proc, Primitive.class_of(proc)), proc)

    def self.callable(value)
      return value if Primitive.proc?(value) || Convert.responds?(value, :call, true)

      raise TypeError, "callable object is expected"
    end

    # `function << other`.
    def self.after(function, other)
      compose(callable(other), function, !Primitive.proc?(other) || Primitive.lambda?(other))
    end

    # The blocks name Functions, as `define_method` and `instance_exec` give them another `self`.
    def self.compose(first, second, is_lambda)
      composed = Kernel.proc do |*arguments, **keywords, &block|
        Functions.invoke(second, [Functions.invoke(first, arguments, keywords, block)], nil, nil)
      end
      is_lambda ? Primitive.proc_to_lambda(composed) : composed
    end

    def self.invoke(function, arguments, keywords, block)
      return Primitive.proc_call(function, arguments, keywords, block) if Primitive.proc?(function)

      Primitive.send_with(function, :call, arguments, keywords, block)
    end

    def self.curry(function, count)
      arity = Parameters.arity(function, Primitive.lambda?(function))
      min = arity < 0 ? -arity - 1 : arity
      return curried(function, [], min) if Primitive.nil?(count)

      count = Convert.to_c_int(count)
      if Primitive.lambda?(function)
        max = maximum(Parameters.list(function, true))
        raise Errors.arity(count, min, max) if count < min || (max >= 0 && count > max)
      end
      curried(function, [], count)
    end

    def self.maximum(parameters)
      kinds = parameters.map { |kind, _name| kind }
      return -1 if kinds.include?(:rest)

      kinds.count(:req) + kinds.count(:opt) + (kinds.intersect?(%i[key keyreq keyrest]) ? 1 : 0)
    end

    def self.curried(function, collected, count)
      step = Kernel.proc do |*arguments, &block|
        all = collected + arguments
        next Primitive.proc_call(function, all, nil, block) if all.size >= count

        Warnings.warn("given block not used") if block
        Functions.curried(function, all, count)
      end
      Primitive.lambda?(function) ? Primitive.proc_to_lambda(step) : step
    end

    def self.describe(proc)
      origin = Primitive.proc_origin(proc)
      text = "#<#{Primitive.class_of(proc)}:#{Convert.address(proc)}"
      if Primitive.symbol?(origin)
        text << "(&#{origin.inspect})"
      elsif Primitive.callable_code(proc) && (position = Parameters.location(proc))
        text << " #{position[0]}:#{position[1]}"
      end
      text << " (lambda)" if Primitive.lambda?(proc)
      Convert.binary_if_ascii(text << ">")
    end
  end
end
