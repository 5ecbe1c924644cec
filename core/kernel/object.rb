module Kernel
  Primitive.define_builtin(self, :send, :send)
  Primitive.define_builtin(self, :public_send, :public_send)

  def class = Primitive.class_of(self)
  Primitive.shortcut_install(self, :class)

  # To a chilled String this is a change, which may warn.
  def singleton_class
    Primitive.check_frozen(self) if Primitive.string?(self) && !Primitive.frozen?(self)
    Primitive.singleton_class(self)
  end

  def nil? = false
  def itself = self
  def frozen? = Primitive.frozen?(self)
  def freeze = Primitive.object_freeze(self)
  def object_id = Primitive.object_id(self)
  def hash = Primitive.identity_hash_code(self)
  def eql?(other) = Primitive.same?(self, other)
  def ===(other) = Primitive.same?(self, other) || (self == other ? true : false)
  def <=>(other) = Primitive.same?(self, other) || self == other ? 0 : nil
  def !~(other) = self =~ other ? false : true
  def to_s = Convert.any_to_s(self)

  def is_a?(mod)
    raise TypeError, "class or module required" unless Primitive.module?(mod)

    Primitive.kind_of?(self, mod)
  end
  Primitive.shortcut_install(self, :is_a?)
  alias kind_of? is_a?

  def instance_of?(mod)
    raise TypeError, "class or module required" unless Primitive.module?(mod)

    Primitive.same?(Primitive.class_of(self), mod)
  end
  Primitive.shortcut_install(self, :instance_of?)

  def respond_to?(name, include_all = false)
    name = Convert.to_sym(name) unless Primitive.symbol?(name)
    return true if Primitive.refined_name?(name) && Refinements.reached(self, name)

    Methods.responds?(self, name, include_all)
  end
  Primitive.shortcut_install(self, :respond_to?)

  def extend(*modules)
    Mixins.check_arguments(modules, "extend object with")
    Mixins.apply(self, modules, :extend_object, :extended)
  end

  def tap
    yield self
    self
  end

  def then
    return Enumerators.sized(self, :then) { 1 } unless block_given?

    yield self
  end
  alias yield_self then

  private

  def respond_to_missing?(_name, _include_all) = false
end
