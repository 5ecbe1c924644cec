class NoMemoryError < Exception; end
class ScriptError < Exception; end
class SecurityError < Exception; end
class StandardError < Exception; end
class SystemStackError < Exception; end

class NotImplementedError < ScriptError; end

class ArgumentError < StandardError; end
class EncodingError < StandardError; end
class FiberError < StandardError; end
class IndexError < StandardError; end
class IOError < StandardError; end
class NoMatchingPatternError < StandardError; end
class RangeError < StandardError; end
class RegexpError < StandardError; end
class RuntimeError < StandardError; end
class ThreadError < StandardError; end
class TypeError < StandardError; end
class ZeroDivisionError < StandardError; end

class EOFError < IOError; end
class FloatDomainError < RangeError; end

class LoadError < ScriptError
  def path = @path
end

class SyntaxError < ScriptError
  def initialize(message = "compile error") = super
  def path = @path
end

class SystemExit < Exception
  def initialize(*arguments)
    first = arguments[0]
    status = Primitive.same?(first, true) ? 0 : (Primitive.same?(first, false) ? 1 : Convert.check_call(first, :to_int))
    status = nil unless Primitive.integer?(status)
    @__status = status || 0
    super(*(status ? arguments.drop(1) : arguments))
  end

  def status = @__status
  def success? = @__status.nil? || @__status == 0
end

class StopIteration < IndexError
  def result = @__result
end

class ClosedQueueError < StopIteration; end

class LocalJumpError < StandardError
  def reason = @reason
  def exit_value = @exit_value

  def __describe_jump(reason, value)
    @exit_value = value
    @reason = reason
    self
  end
end

class UncaughtThrowError < ArgumentError
  def initialize(tag, value, *rest)
    super(*rest)
    @__tag = tag
    @__value = value
  end

  def tag = @__tag
  def value = @__value
  def to_s = Kernel.format(@__message, @__tag)
end

module Internal
  module Exceptions
    # Reads a detail that the exception need not have been given.
    def self.detail(exception, variable, name)
      value = Primitive.ivar_get(exception, variable)
      Primitive.undefined?(value) ? raise(ArgumentError, "no #{name} is available") : value
    end
  end
end

class FrozenError < RuntimeError
  def initialize(message = nil, receiver: undefined)
    super(message)
    @__receiver = receiver unless Primitive.undefined?(receiver)
  end

  def receiver = Exceptions.detail(self, :@__receiver, "receiver")
end

class KeyError < IndexError
  def initialize(message = nil, receiver: undefined, key: undefined)
    super(message)
    @__receiver = receiver unless Primitive.undefined?(receiver)
    @__key = key unless Primitive.undefined?(key)
  end

  def receiver = Exceptions.detail(self, :@__receiver, "receiver")
  def key = Exceptions.detail(self, :@__key, "key")
end

class NoMatchingPatternKeyError < NoMatchingPatternError
  def initialize(message = nil, key: undefined, matchee: undefined)
    super(message)
    @__key = key unless Primitive.undefined?(key)
    @__matchee = matchee unless Primitive.undefined?(matchee)
  end

  def key = Exceptions.detail(self, :@__key, "key")
  def matchee = Exceptions.detail(self, :@__matchee, "matchee")
end

class NameError < StandardError
  def initialize(message = nil, name = nil, receiver: undefined)
    super(message)
    @__name = name
    @__receiver = receiver unless Primitive.undefined?(receiver)
  end

  def name = @__name
  def receiver = Exceptions.detail(self, :@__receiver, "receiver")
  def local_variables = @__trace ? Backtrace.local_names(Primitive.backtrace_expand(@__trace)) : []
end

class NoMethodError < NameError
  def initialize(message = nil, name = nil, args = nil, private_call = false, **options)
    super(message, name, **options)
    @__args = args
    @__is_private_call = private_call ? true : false
  end

  def args = @__args
  def private_call? = @__is_private_call || false
end
