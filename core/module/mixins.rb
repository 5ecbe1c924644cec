class Module
  def include(*modules)
    raise TypeError, "Refinement#include has been removed" if @__refined

    Mixins.check_arguments(modules, "include")
    Mixins.apply(self, modules, :append_features, :included)
  end

  def prepend(*modules)
    raise TypeError, "Refinement#prepend has been removed" if @__refined

    Mixins.check_arguments(modules, "prepend")
    Mixins.apply(self, modules, :prepend_features, :prepended)
  end

  def ancestors = Lists.select(Mixins.ancestors(self)) { |mod| !Primitive.hidden_module?(mod) }

  def included_modules
    Lists.select(Mixins.ancestors(self)) do |mod|
      !Primitive.class?(mod) && !Primitive.same?(mod, self) && !Primitive.hidden_module?(mod)
    end
  end

  def include?(mod)
    raise Errors.wrong_type(mod, "Module") if !Primitive.module?(mod) || Primitive.class?(mod)

    !Primitive.same?(mod, self) && Primitive.module_inherits(self, mod)
  end

  private

  def append_features(target)
    Mixins.include(target, self)
    self
  end

  def prepend_features(target)
    Mixins.prepend(target, self)
    self
  end

  def extend_object(object)
    singleton = Primitive.singleton_class(object)
    Primitive.check_frozen(object) if Primitive.heap?(object)
    Mixins.include(singleton, self)
    object
  end

  def included(_target) = nil
  def prepended(_target) = nil
  def extended(_object) = nil
end
