# autoload: Thread
class Thread
  class Backtrace
    def self.limit = Exceptions.backtrace_limit || -1
  end
end

# Opened by its full name, so that `Backtrace` below is the core's own module.
class Thread::Backtrace::Location
  singleton_class.undef_method(:new, :allocate)

  def path = Primitive.string_copy(Primitive.code_path(@__code))
  def absolute_path = Program.real_path(@__code)
  def lineno = Primitive.code_line_at(@__code, @__instruction)
  def label = Backtrace.label(@__named)
  def base_label = Backtrace.base_label(@__named)
  def to_s = Backtrace.line(@__named, @__code, @__instruction)
  alias __line to_s
  def inspect = __line.inspect

  def __place(named, code, instruction)
    @__named = named
    @__code = code
    @__instruction = instruction
    self
  end
end
