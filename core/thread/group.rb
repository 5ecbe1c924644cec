# autoload: ThreadGroup
class ThreadGroup
  def list = Thread.list.select { |thread| Primitive.same?(thread.group, self) }
  def enclosed? = @__enclosed || false

  def enclose
    @__enclosed = true
    self
  end

  def add(thread)
    raise ThreadError, "can't move to the frozen thread group" if Primitive.frozen?(self)
    raise ThreadError, "can't move to the enclosed thread group" if @__enclosed

    origin = thread.group
    raise ThreadError, "can't move from the frozen thread group" if Primitive.frozen?(origin)
    raise ThreadError, "can't move from the enclosed thread group" if origin.enclosed?

    thread.__task.group = self
    self
  end

  Default = new
end
