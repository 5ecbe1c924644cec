module Internal
  # The slow paths of definitions, constants and conversions in users' code.
  module Runtime
    OPEN_CLASS = Abi::OPEN_CLASS

    def self.any_to_s(value) = Convert.any_to_s(value)
    def self.to_symbol(value) = Convert.to_sym(value)
    def self.to_integer(value) = Convert.to_int(value)
    def self.block_to_ary(value) = Convert.try_ary(value)

    def self.to_proc(value)
      refined = Refinements.reached(value, :to_proc) if Primitive.refined_name?(:to_proc)
      result = refined ? Primitive.method_call(refined, value, [], nil, nil) : Convert.check_call(value, :to_proc)
      return result if Primitive.proc?(result)
      raise Errors.implicit_conversion(value, "Proc") if Primitive.undefined?(result) || Primitive.nil?(result)

      raise Errors.conversion_mismatch(value, Proc, :to_proc, result)
    end

    def self.missing_constant(mod, name) = mod.__send__(:const_missing, name)
    def self.private_constant(holder, name, scope = holder) = Constants.refuse_private(holder, name, scope)
    def self.assign_constant(mod, name, value) = Constants.assign(mod, name, value)

    def self.assigned_in_refinement = Warnings.warn("not defined at the refinement, but at the outer class/module")

    def self.deprecated_constant(holder, name)
      scope = Primitive.same?(holder, Object) ? "" : Convert.module_name(holder)
      Warnings.deprecated("constant #{scope}::#{name} is deprecated")
    end

    def self.unset_global(name) = Warnings.warn("global variable '#{name}' not initialized")
    def self.method_defined(mod, name, previous) = Methods.added(mod, name, previous)

    def self.refined_method(lexical, receiver, name)
      Primitive.method_find_refined(lexical, Primitive.dispatch_class(receiver), name)
    end

    def self.open_module(which, scope, name, superclass, is_scoped)
      not_a_module(scope) unless Primitive.module?(scope)
      has_superclass = !Primitive.undefined?(superclass)
      Classes.check_superclass(superclass) if has_superclass && !Primitive.class?(superclass)
      holder, existing = existing_constant(scope, name, is_scoped)
      return which == OPEN_CLASS ? new_class(scope, name, superclass) : new_module(scope, name) unless holder

      unless Primitive.module?(existing) && Primitive.class?(existing) == (which == OPEN_CLASS)
        raise wrong_kind(holder, name, existing, which == OPEN_CLASS ? "class" : "module")
      end
      if has_superclass && !Primitive.same?(Primitive.module_superclass(existing), superclass)
        raise TypeError, "superclass mismatch for class #{name}"
      end

      existing
    end

    def self.existing_constant(scope, name, is_scoped)
      return unless Constants.own?(scope, name)
      return [scope, private_constant(scope, name)] if is_scoped && Constants.private?(scope, name)

      value = Primitive.constant_read(scope, name)
      [scope, value] unless Primitive.undefined?(value)
    end

    def self.wrong_kind(holder, name, existing, kind)
      return TypeError.new("#{name} is not a #{kind} (#{Convert.class_name(existing)})") if Primitive.core_loading?

      path, line = Constants.location(holder, name)
      TypeError.new("#{name} is not a #{kind}#{"\n#{path}:#{line}: previous definition of #{name} was here" if path}")
    end

    def self.new_class(scope, name, superclass)
      superclass = Object if Primitive.undefined?(superclass)
      Classes.check_superclass(superclass)
      klass = Primitive.class_new(superclass)
      Constants.assign(scope, name, klass)
      superclass.__send__(:inherited, klass)
      klass
    end

    def self.new_module(scope, name) = Constants.assign(scope, name, Primitive.module_new(Module))
  end
end
