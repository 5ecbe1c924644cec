module Internal
  module Modules
    def self.to_s(mod)
      if Primitive.singleton_class?(mod)
        attached = Primitive.module_attached(mod)
        return "#<Class:#{Primitive.module?(attached) ? Convert.inspect(attached) : Convert.any_to_s(attached)}>"
      end
      target = Primitive.ivar_get(mod, :@__refined)
      return Primitive.string_copy(Convert.module_name(mod)) if Primitive.undefined?(target)

      "#<refinement:#{Convert.inspect(target)}@#{Convert.inspect(Primitive.ivar_get(mod, :@__refiner))}>"
    end

    # True if `mod` descends from `other` or is it, false if the reverse holds, and nil if they are unrelated.
    def self.descends?(mod, other)
      raise TypeError, "compared with non class/module" unless Primitive.module?(other)

      Primitive.module_inherits(mod, other) || (Primitive.module_inherits(other, mod) ? false : nil)
    end

    def self.nesting
      environment = Frames.caller_environment
      lexical = environment && Primitive.callable_lexical(Primitive.environment_callee(environment))
      modules = []
      while lexical && (parent = Primitive.lexical_parent(lexical))
        modules << Primitive.lexical_definee(lexical) unless Primitive.lexical_skips_constants(lexical)
        lexical = parent
      end
      modules
    end

    # Where the top level's definitions go: Object, or the module of a `load` that wraps.
    def self.top_level
      lexical = Primitive.definition_scope
      return Object unless lexical && !Primitive.lexical_skips_constants(lexical)

      mod = Primitive.lexical_module(lexical)
      Primitive.class?(mod) || !Frames.caller_at_top_level? ? Object : mod
    end

    def self.check_temporary_name(name)
      raise ArgumentError, "empty class/module name" if name.empty?
      return unless name.valid_encoding?

      parts = name.delete_prefix("::").split("::", -1)
      return if parts.empty? || !parts.all? { |part| Names.constant?(part.to_sym) }

      raise ArgumentError, "the temporary name must not be a constant path to avoid confusion"
    end

    # Makes `copy`, which is new, a copy of `original`.
    def self.copy(copy, original)
      if Primitive.class?(original)
        raise TypeError, "can't copy the root class" if Primitive.same?(original, BasicObject)
        raise TypeError, "can't copy singleton class" if Primitive.singleton_class?(original)

        Primitive.class_initialize(copy, Primitive.module_superclass(original)) if Classes.initialized?(original)
        Primitive.class_copy_layout(copy, original)
      end
      Primitive.ivars_copy(copy, original)
      Copying.copy_contents(copy, original)
      Copying.copy_singleton_class(copy, original)
      copy
    end

    def self.blank_copy(original) = copy(Primitive.allocate(Primitive.class_of(original)), original)
  end
end

class Module
  Primitive.method_store(Primitive.singleton_class(self), :allocate, Primitive.method_new_undefined(self, :allocate))

  def initialize(&body)
    Execution.in_module(self, body, [self], nil) if body
  end

  def name = Primitive.module_name(self)
  def to_s = Modules.to_s(self)
  alias inspect to_s

  def singleton_class? = Primitive.singleton_class?(self)
  def freeze = Primitive.object_freeze(self)

  def set_temporary_name(name)
    raise "can't change permanent name" if Primitive.permanently_named?(self)

    unless Primitive.nil?(name)
      name = Primitive.freeze(Primitive.string_copy(Convert.to_str(name)))
      Modules.check_temporary_name(name)
    end
    Primitive.module_rename(self, name, false)
    self
  end

  def ==(other) = Primitive.same?(self, other)
  def <=(other) = Modules.descends?(self, other)
  def <(other) = !Primitive.same?(self, other) && Modules.descends?(self, other)

  def >=(other)
    raise TypeError, "compared with non class/module" unless Primitive.module?(other)

    Modules.descends?(other, self)
  end

  def >(other) = !Primitive.same?(self, other) && self >= other

  def <=>(other)
    return 0 if Primitive.same?(self, other)
    return unless Primitive.module?(other)

    descends = Modules.descends?(self, other)
    descends ? -1 : (descends.nil? ? nil : 1)
  end

  def module_eval(*arguments, &block)
    Execution.check_eval_arguments(arguments, block)
    block ? Execution.in_module(self, block, [self], nil) : Evaluation.in_module(self, *arguments)
  end
  alias class_eval module_eval

  def module_exec(*arguments, **keywords, &block) = Execution.in_module(self, block, arguments, keywords)
  alias class_exec module_exec
end

class Class
  Primitive.method_store(Primitive.singleton_class(self), :allocate, Primitive.method_find(self, :allocate))
end
