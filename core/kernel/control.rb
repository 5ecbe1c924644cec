module Internal
  module Catching
    # Each `catch` has a token of its own, so that no tag of a user's can reach the core's jumps.
    def self.catch(tag, block)
      tags = LocalState.current.catch_tags
      token = [tag]
      tags << token
      begin
        Primitive.jump_catch(token, block, tag)
      ensure
        Primitive.array_resize(tags, tags.size - 1)
      end
    end

    def self.throw(tag, value)
      tags = LocalState.current.catch_tags
      index = tags.size
      while (index -= 1) >= 0
        Primitive.jump_throw(tags[index], value) if Primitive.same?(tags[index][0], tag)
      end
      raise UncaughtThrowError.new(tag, value, "uncaught throw %p")
    end
  end

  module Frames
    FILE = Abi::KIND_FILE
    METHOD = Abi::KIND_METHOD
    BLOCK = Abi::KIND_BLOCK
    EVAL = Abi::KIND_EVAL

    # The Method that the nearest frame of a user's code runs in, or nil.
    def self.caller_method
      environment = caller_environment
      environment && Primitive.environment_method(environment)
    end

    # Whether that frame is a file's, or an eval's directly in a file.
    def self.caller_at_top_level?
      environment = Primitive.caller_environment
      while environment
        callee = Primitive.environment_callee(environment)
        kind = Primitive.code_kind(Primitive.callable_code(callee))
        return kind == FILE unless kind == EVAL

        environment = Primitive.callable_outer(callee)
      end
      true
    end

    def self.caller_has_block?
      environment = caller_environment
      environment ? Primitive.environment_has_block(environment) : false
    end

    # Nil if there is no such frame, as in a Fiber that runs only the core.
    def self.caller_environment
      Primitive.caller_environment || (Evaluation.compiled_away if Primitive.caller_position)
    end
  end
end

module Kernel
  module_function

  def loop
    return Enumerators.sized(self, :loop) { Float::INFINITY } unless block_given?

    begin
      yield while true
    rescue StopIteration => stop
      Primitive.unexpected(stop.result)
    end
  end

  def catch(tag = Object.new, &block)
    Execution.no_block unless block

    Catching.catch(tag, block)
  end

  def throw(tag, value = nil) = Catching.throw(tag, value)
  def block_given? = Frames.caller_has_block?

  def iterator?
    Warnings.deprecated("iterator? is deprecated; use block_given? instead")
    Frames.caller_has_block?
  end

  def __method__
    method = Frames.caller_method
    method && Primitive.method_name(method)
  end

  def __callee__
    method = Frames.caller_method
    method && Primitive.method_called_name(method)
  end

  def caller(start = 1, length = nil) = Backtrace.of_caller(start, length)&.map! { |location| location.__line }
  def caller_locations(start = 1, length = nil) = Backtrace.of_caller(start, length)
end
