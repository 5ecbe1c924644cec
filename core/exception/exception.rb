# `@__trace` is what `backtrace_mark` gave at the first raise. `@__backtrace` and `@__locations` are made from it
# on demand, or set by the user.
class Exception
  Primitive.define_builtin(Primitive.singleton_class(self), :exception, :new)

  # With copies of its own, `raise` reaches no user's Object#method_missing, which might raise again without end.
  Lists.each(%i[method_missing respond_to? respond_to_missing?]) do |name|
    original = Primitive.method_find(self, name)
    Primitive.method_store(self, name, Primitive.method_copy(original, self, Primitive.method_visibility(original)))
  end

  def self.to_tty? = Primitive.same?($stderr, STDERR) && STDERR.tty?

  def initialize(message = nil)
    @__message = message
    self
  end

  def exception(message = self)
    return self if Primitive.same?(message, self)

    copy = Copying.finish_clone(Copying.blank(self), self, nil)
    Primitive.ivar_set(copy, :@__message, message)
    copy
  end

  def to_s
    return Primitive.string_copy(Convert.class_name(self)) if Primitive.nil?(@__message)

    Convert.try_str(@__message) || Convert.convert(@__message, String, :to_s)
  end

  def message = Convert.to_s(self)
  def cause = @__cause

  def inspect
    text = Convert.to_s(self)
    name = Convert.class_name(self)
    return Primitive.string_copy(name) if text.empty?

    return Convert.binary_if_ascii("#<#{name}:#{text.inspect}>") if text.include?("\n")

    Convert.binary_if_ascii("#<#{name}: ") << text << ">"
  end

  def ==(other)
    return true if Primitive.same?(self, other)

    klass = Primitive.class_of(self)
    other = Exceptions.stood_for(other) unless Primitive.same?(Primitive.class_of(other), klass)
    return false if Primitive.undefined?(other) || !Primitive.same?(Primitive.class_of(other), klass)

    Compare.equal?(@__message, other.__message) && Compare.equal?(__backtrace, other.__backtrace)
  end

  def backtrace = __backtrace

  def backtrace_locations
    return @__locations if @__locations || !@__trace

    Primitive.ivar_set(self, :@__locations, Backtrace.locations(Primitive.backtrace_expand(@__trace)))
    @__locations
  end

  def set_backtrace(backtrace)
    return @__backtrace = Backtrace.check(backtrace) unless Backtrace.locations?(backtrace)

    @__backtrace = Lists.map(backtrace, &:to_s)
    @__locations = backtrace
  end

  def detailed_message(highlight: false, **)
    Report.detailed_message(self, Report.highlight(highlight) || false)
  end

  def full_message(**options)
    highlight = Report.highlight(options[:highlight])
    Report.new(highlight.nil? ? Exception.to_tty? : highlight, Report.reversed?(options[:order]), options).render(self)
  end

  def __message = @__message

  def __cause=(cause)
    @__cause = cause
  end

  def __backtrace
    return @__backtrace unless @__trace && Primitive.undefined?(Primitive.ivar_get(self, :@__backtrace))

    Primitive.ivar_set(self, :@__backtrace, Backtrace.strings(Primitive.backtrace_expand(@__trace)))
    @__backtrace
  end

  def __has_backtrace?
    backtrace = Primitive.ivar_get(self, :@__backtrace)
    Primitive.undefined?(backtrace) ? !@__trace.nil? : !backtrace.nil?
  end

  def __record_trace(trace)
    if @__trace
      Primitive.ivar_remove(self, :@__backtrace)
      Primitive.ivar_remove(self, :@__locations)
    elsif !Primitive.undefined?(Primitive.ivar_get(self, :@__backtrace))
      Primitive.ivar_remove(self, :@__backtrace)
    end
    @__trace = trace
  end
end
