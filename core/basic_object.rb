class BasicObject
  Primitive.define_builtin(self, :__send__, :send)
  Primitive.constant_store(self, :BasicObject, self)

  def initialize = nil
  def ==(other) = Primitive.same?(self, other)
  alias equal? ==
  def ! = Primitive.falsy?(self)
  def !=(other) = self == other ? false : true
  def __id__ = Primitive.object_id(self)

  def instance_eval(*arguments, &block)
    Execution.check_eval_arguments(arguments, block)
    block ? Execution.in_instance(self, block, [self], nil) : Evaluation.in_instance(self, *arguments)
  end

  def instance_exec(*arguments, **keywords, &block)
    Execution.in_instance(self, block, arguments, keywords)
  end

  Primitive.shortcut_install(self, :instance_eval)
  Primitive.shortcut_install(self, :instance_exec)

  private

  def method_missing(name = undefined, *arguments)
    raise ::ArgumentError, "no method name given" unless Primitive.symbol?(name)

    raise MissingMethods.error(self, name, arguments)
  end

  def singleton_method_added(_name) = nil
  def singleton_method_removed(_name) = nil
  def singleton_method_undefined(_name) = nil
end
