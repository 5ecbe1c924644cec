class SystemCallError < StandardError
  def self.===(other)
    if Primitive.kind_of?(other, SystemCallError)
      return true if Primitive.same?(self, SystemCallError)
    elsif !Convert.responds?(other, :errno)
      return false
    end
    Compare.equal?(other.errno, self::Errno)
  end

  def initialize(*arguments)
    if Primitive.same?(Primitive.class_of(self), SystemCallError)
      raise Errors.arity(arguments.size, 1, 3) unless Bounds.within?(arguments.size, 1, 3)

      detail, number, function = arguments
      detail, number = nil, detail if arguments.size == 1 && Primitive.fixnum?(detail)
      klass = number && ErrorClasses.known(Convert.to_c_int(number))
      Primitive.exception_become(self, klass) if klass
    else
      raise Errors.arity(arguments.size, 0, 2) if arguments.size > 2

      detail, function = arguments
      number = Primitive.class_of(self)::Errno
    end
    message = Primitive.nil?(number) ? +"unknown error" : Primitive.sys_strerror(Convert.to_c_int(number))
    unless Primitive.nil?(detail)
      message << " @ #{function}" unless Primitive.nil?(function)
      detail = Convert.to_str(detail)
      detail = detail.encode(Encoding::UTF_8) unless detail.encoding.ascii_compatible?
      message << " - " << Posix.without_nul(detail)
    end
    super(message)
    @__errno = number
  end

  def errno = @__errno

  # So when standard output or error has lost its reader.
  def __ends_quietly = @__ends_quietly
  def __fatal_signal = (Posix::SIGPIPE if @__ends_quietly)

  def __end_quietly
    @__ends_quietly = true
  end
end

module Internal
  # The two Errno classes that must exist before the rest are loaded, since IO has subclasses of them.
  module EarlyErrors
    def self.define(name)
      klass = Primitive.class_new(SystemCallError)
      Primitive.module_rename(klass, "Errno::#{name}".freeze, true)
      Primitive.constant_store(klass, :Errno, Primitive.system_constant(:errors, name))
      klass
    end

    EAGAIN = define(:EAGAIN)
    EINPROGRESS = define(:EINPROGRESS)
  end
end

class IO
  class EAGAINWaitReadable < EarlyErrors::EAGAIN
    include WaitReadable
  end

  class EAGAINWaitWritable < EarlyErrors::EAGAIN
    include WaitWritable
  end

  class EINPROGRESSWaitReadable < EarlyErrors::EINPROGRESS
    include WaitReadable
  end

  class EINPROGRESSWaitWritable < EarlyErrors::EINPROGRESS
    include WaitWritable
  end

  EWOULDBLOCKWaitReadable = EAGAINWaitReadable
  EWOULDBLOCKWaitWritable = EAGAINWaitWritable
end
