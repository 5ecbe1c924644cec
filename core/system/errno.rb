# autoload: SystemCallError, Errno
class SystemCallError < StandardError
  @__classes = {}

  def self.__class_for(number) = @__classes[number]

  def self.__register(name, number)
    known = @__classes[number]
    Primitive.constant_store(Errno, name, known || __define(number))
  end

  def self.__define(number)
    klass = @__classes[number] = Primitive.class_new(self)
    Primitive.constant_store(klass, :Errno, number)
    klass
  end

  def self.__for(number, detail, function)
    klass = @__classes[number] || __register(:"E#{number.to_s.rjust(3, "0")}", number) || @__classes[number]
    klass.new(detail, function)
  end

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
      raise Errors.arity(arguments.size, 1, 3) unless arguments.size.between?(1, 3)

      detail, number, function = arguments
      detail, number = nil, detail if arguments.size == 1 && Primitive.fixnum?(detail)
      klass = number && SystemCallError.__class_for(Convert.to_c_int(number))
      Primitive.exception_become(self, klass) if klass
    else
      raise Errors.arity(arguments.size, 0, 2) if arguments.size > 2

      detail, function = arguments
      number = Primitive.class_of(self)::Errno
    end
    message = Primitive.nil?(number) ? +"unknown error" : Primitive.sys_strerror(Convert.to_c_int(number))
    unless Primitive.nil?(detail)
      message << " @ #{function}" unless Primitive.nil?(function)
      message << " - " << Convert.to_str(detail)
    end
    super(message)
    @__errno = number
  end

  def errno = @__errno

  # Set when standard output or error has lost its reader.
  def __ends_quietly = @__ends_quietly

  def __end_quietly
    @__ends_quietly = true
  end

  def __fatal_signal = (Posix::SIGPIPE if @__ends_quietly)
end

module Errno
  SystemCallError.__register(:NOERROR, 0)
  Primitive.system_constants(:errors).each { |name, number| SystemCallError.__register(name, number) }

  # Errors that only other systems have.
  %i[
    EAUTH EBADARCH EBADEXEC EBADMACHO EBADRPC ECAPMODE EDEVERR EDOOFUS EFTYPE EIPSEC ELAST ENEEDAUTH ENOATTR ENOPOLICY
    ENOTCAPABLE EPROCLIM EPROCUNAVAIL EPROGMISMATCH EPROGUNAVAIL EPWROFF EQFULL ERPCMISMATCH ESHLIBVERS
  ].each { |name| SystemCallError.__register(name, 0) }
end
