module Internal
  module Classes
    def self.check_superclass(superclass)
      unless Primitive.class?(superclass)
        given = Convert.class_name(superclass)
        raise TypeError, "superclass must be an instance of Class (given an instance of #{given})"
      end
      raise TypeError, "can't make subclass of singleton class" if Primitive.singleton_class?(superclass)
      raise TypeError, "can't make subclass of Class" if Primitive.same?(superclass, Class)
      raise TypeError, "can't inherit uninitialized class" unless initialized?(superclass)
    end

    def self.initialized?(klass) = Primitive.module_superclass(klass) || Primitive.same?(klass, BasicObject)
  end
end

class Class
  Primitive.define_builtin(self, :new, :new)

  def initialize(superclass = Object, &body)
    raise TypeError, "already initialized class" if Classes.initialized?(self)

    Classes.check_superclass(superclass)
    Primitive.class_initialize(self, superclass)
    Methods.call_hook(superclass, :inherited, self)
    Execution.in_module(self, body, [self], nil) if body
    self
  end

  def allocate = Primitive.allocate(self)

  def superclass
    raise TypeError, "uninitialized class" unless Classes.initialized?(self)

    Primitive.module_superclass(self)
  end

  def subclasses
    Constants.load_core if Constants.core_class?(self)
    Primitive.class_subclasses(self)
  end

  def attached_object
    raise TypeError, "'#{Convert.to_s(self)}' is not a singleton class" unless Primitive.singleton_class?(self)

    Primitive.module_attached(self)
  end

  Lists.each(%i[module_function refine prepend_features append_features extend_object]) do |name|
    Primitive.method_store(self, name, Primitive.method_new_undefined(self, name))
  end

  private

  def inherited(_subclass) = nil
end
