module Internal
  # Classes and modules, with their methods, constants and variables.
  module CAPI
    # An extension keeps these in variables that the collector does not know.
    def self.keep(value) = (@kept ||= Lists.identity_table)[value] = value

    def self.existing(scope, name)
      Constants.usable?(scope, name) ? Primitive.constant_read(scope, name) : undefined
    end

    def self.define_class(scope, name, superclass, is_nested)
      found = existing(scope, name)
      path = is_nested ? "#{Convert.module_name(scope)}::#{name}" : name
      if Primitive.undefined?(found)
        raise ArgumentError, "no super class for '#{path}'" if Primitive.same?(superclass, false)

        return keep(Runtime.new_class(scope, name, superclass))
      end
      raise TypeError, "#{path} is not a class (#{Convert.class_name(found)})" unless Primitive.class?(found)

      actual = Primitive.module_superclass(found)
      return keep(found) if Primitive.same?(actual, superclass)

      raise TypeError, "superclass mismatch for class #{path}#{" (#{actual} is given but was #{superclass})" if is_nested}"
    end

    def self.define_module(scope, name, is_nested)
      found = existing(scope, name)
      return keep(Runtime.new_module(scope, name)) if Primitive.undefined?(found)
      return keep(found) if Primitive.module?(found) && !Primitive.class?(found)

      raise TypeError, "#{"#{Convert.module_name(scope)}::" if is_nested}#{name} is not a module (#{Convert.class_name(found)})"
    end

    #: (name, VALUE) -> VALUE
    def self.rb_define_class(name, superclass) = define_class(Object, name, superclass, false)
    #: (VALUE, name, VALUE) -> VALUE
    def self.rb_define_class_under(scope, name, superclass) = define_class(scope, name, superclass, true)
    #: (VALUE, ID, VALUE) -> VALUE
    def self.rb_define_class_id_under(scope, name, superclass) = define_class(scope, name, superclass, true)
    #: (ID, VALUE) -> VALUE
    def self.rb_define_class_id(_name, superclass) = rb_class_new(superclass || Object)
    #: (name) -> VALUE
    def self.rb_define_module(name) = define_module(Object, name, false)
    #: (VALUE, name) -> VALUE
    def self.rb_define_module_under(scope, name) = define_module(scope, name, true)
    #: (VALUE, ID) -> VALUE
    def self.rb_define_module_id_under(scope, name) = define_module(scope, name, true)
    #: (ID) -> VALUE
    def self.rb_define_module_id(_name) = rb_module_new
    def self.rb_module_new = Primitive.module_new(Module)

    #: (VALUE) -> void
    def self.rb_check_inheritable(superclass) = Classes.check_superclass(superclass)

    def self.rb_class_new(superclass)
      Classes.check_superclass(superclass)
      Primitive.class_new(superclass)
    end

    def self.rb_class_inherited(superclass, klass) = (superclass || Object).__send__(:inherited, klass)

    #: (VALUE, VALUE) -> void
    def self.rb_include_module(target, mod) = Mixins.include(target, mod)
    #: (VALUE, VALUE) -> void
    def self.rb_prepend_module(target, mod) = Mixins.prepend(target, mod)
    #: (VALUE, VALUE) -> void
    def self.rb_extend_object(object, mod) = Mixins.include(Primitive.singleton_class(object), mod)

    def self.rb_class_path(mod) = Convert.module_name(mod)
    def self.rb_class_path_cached(mod) = Primitive.module_name(mod)
    def self.rb_mod_name(mod) = Primitive.module_name(mod)

    def self.rb_class_name(klass)
      klass = Primitive.module_superclass(klass) while Primitive.singleton_class?(klass)
      Convert.module_name(klass)
    end

    #: (VALUE, VALUE, text) -> void
    def self.rb_set_class_path(klass, scope, name) = rb_set_class_path_string(klass, scope, name)

    #: (VALUE, VALUE, VALUE) -> void
    def self.rb_set_class_path_string(klass, scope, name)
      Primitive.module_rename(klass, Constants.path(scope, name).freeze, Primitive.permanently_named?(scope))
    end

    #: (text) -> VALUE
    def self.rb_path2class(path) = Constants.module_at(path)
    def self.rb_path_to_class(path) = Constants.module_at(path)

    def self.rb_class_superclass(klass) = Primitive.class?(klass) ? klass.superclass : raise(TypeError, "uninitialized class")
    def self.rb_class_subclasses(klass) = klass.subclasses
    def self.rb_class_attached_object(klass) = klass.attached_object
    def self.rb_class_inherited_p(mod, other) = Primitive.module?(other) ? mod <= other : raise(TypeError, "compared with non class/module")
    def self.rb_mod_ancestors(mod) = Mixins.ancestors(mod)
    def self.rb_mod_included_modules(mod) = mod.included_modules
    def self.rb_mod_include_p(mod, other) = mod.include?(other)

    # The next of the ancestors, or false.
    def self.rb_class_get_superclass(mod)
      return false unless mod

      chain = Primitive.module_chain(mod)
      chain[Lists.index(chain, mod) + 1] || Primitive.module_superclass(mod) || false
    end

    #: (values, VALUE) -> VALUE
    def self.rb_class_instance_methods(arguments, mod) = mod.instance_methods(*arguments)
    #: (values, VALUE) -> VALUE
    def self.rb_class_public_instance_methods(arguments, mod) = mod.public_instance_methods(*arguments)
    #: (values, VALUE) -> VALUE
    def self.rb_class_protected_instance_methods(arguments, mod) = mod.protected_instance_methods(*arguments)
    #: (values, VALUE) -> VALUE
    def self.rb_class_private_instance_methods(arguments, mod) = mod.private_instance_methods(*arguments)
    #: (values, VALUE, block) -> VALUE
    def self.rb_mod_module_eval(arguments, mod, &) = mod.module_eval(*arguments, &)
    #: (values, VALUE, block) -> VALUE
    def self.rb_mod_module_exec(arguments, mod, &) = mod.module_exec(*arguments, &)

    def self.add_method(mod, name, method) = Methods.add(mod, name, method)

    def self.define_unimplemented(mod, name)
      refusal = ->(*) { raise NotImplementedError, "#{name}() function is unimplemented on this machine" }
      mod.define_method(name, refusal)
    end

    #: (VALUE, name, name) -> void
    def self.rb_define_alias(mod, name, original) = Methods.add_alias(mod, name, original)
    #: (VALUE, ID, ID) -> void
    def self.rb_alias(mod, name, original) = Methods.add_alias(mod, name, original)
    #: (VALUE, ID) -> void
    def self.rb_undef(mod, name) = Methods.undefine(mod, name)
    #: (VALUE, name) -> void
    def self.rb_remove_method(mod, name) = Methods.remove(mod, name)
    #: (VALUE, ID) -> void
    def self.rb_remove_method_id(mod, name) = Methods.remove(mod, name)

    # The method need not exist.
    #: (VALUE, name) -> void
    def self.rb_undef_method(mod, name)
      Methods.check_modifiable(mod)
      Primitive.method_store(mod, name, Primitive.method_new_undefined(mod, name))
    end

    #: (VALUE, name, bool, bool) -> void
    def self.rb_define_attr(mod, name, has_reader, has_writer) = rb_attr(mod, name, has_reader, has_writer, false)

    #: (VALUE, ID, bool, bool, bool) -> void
    def self.rb_attr(mod, name, has_reader, has_writer, follows_scope)
      names = Attributes.define(mod, [name], has_reader, has_writer)
      Methods.set_visibilities(mod, names, Methods::PUBLIC) unless follows_scope
    end

    #: (VALUE, ID, int) -> bool
    def self.rb_method_boundp(mod, name, excludes)
      method = Primitive.method_find(mod, name)
      method && (excludes == 0 || Primitive.method_visibility(method) != Methods::PRIVATE)
    end

    #: (VALUE, ID) -> bool
    def self.rb_method_basic_definition_p(mod, name)
      method = Primitive.method_find(mod, name)
      method && Primitive.method_is_core(method)
    end

    #: (VALUE, ID) -> int
    def self.rb_mod_method_arity(mod, name)
      method = Primitive.method_find(mod, name)
      method ? Signatures.arity(method) : 0
    end

    #: (VALUE, name, VALUE) -> void
    def self.rb_define_const(mod, name, value)
      Warnings.warn("rb_define_const: invalid name '#{name}' for constant") unless Names.constant?(name)
      Constants.assign(mod, name, keep(value))
    end

    #: (name, VALUE) -> void
    def self.rb_define_global_const(name, value) = rb_define_const(Object, name, value)
    #: (VALUE, ID, VALUE) -> void
    def self.rb_const_set(mod, name, value) = Constants.assign(mod, name, value)
    def self.load_constant(mod, name) = Constants.get(mod, name, true, true)
    #: (VALUE, ID) -> VALUE
    def self.rb_const_get_at(mod, name) = Constants.get(mod, name, false, false)
    #: (VALUE, ID) -> VALUE
    def self.rb_const_get_from(mod, name) = Constants.get(mod, name, true, Primitive.same?(mod, Object))
    #: (VALUE, ID) -> bool
    def self.rb_const_defined(mod, name) = Constants.holder(mod, name, true, true)
    #: (VALUE, ID) -> bool
    def self.rb_const_defined_at(mod, name) = Constants.holder(mod, name, false, false)
    #: (VALUE, ID) -> bool
    def self.rb_const_defined_from(mod, name) = Constants.holder(mod, name, true, Primitive.same?(mod, Object))
    #: (VALUE, ID) -> VALUE
    def self.rb_const_remove(mod, name) = Constants.remove(mod, name)
    def self.rb_mod_remove_const(mod, name) = Constants.remove(mod, Names.constant(name, mod))
    #: (values, VALUE) -> VALUE
    def self.rb_mod_constants(arguments, mod) = Constants.names(mod, arguments.empty? || arguments[0])
    #: (VALUE, name) -> void
    def self.rb_deprecate_constant(mod, name) = Constants.change_flags(mod, [name], Constants::DEPRECATED, 0)
    #: (VALUE, ID) -> VALUE
    def self.rb_autoload_p(mod, name) = mod.autoload?(name)
    #: (VALUE, ID) -> VALUE
    def self.rb_autoload_load(mod, name) = !mod.autoload?(name, false).nil? && !Primitive.undefined?(existing(mod, name))

    #: (VALUE, ID) -> VALUE
    def self.rb_cvar_get(mod, name) = ClassVariables.get(mod, name)
    #: (VALUE, ID, VALUE) -> void
    def self.rb_cvar_set(mod, name, value) = ClassVariables.set(mod, name, value)
    #: (VALUE, ID) -> VALUE
    def self.rb_cvar_defined(mod, name) = ClassVariables.defined?(mod, name)
    #: (VALUE, name) -> VALUE
    def self.rb_cv_get(mod, name) = ClassVariables.get(mod, class_variable_name(mod, name))
    #: (VALUE, name, VALUE) -> void
    def self.rb_cv_set(mod, name, value) = ClassVariables.set(mod, class_variable_name(mod, name), value)
    #: (VALUE, name, VALUE) -> void
    def self.rb_define_class_variable(mod, name, value) = rb_cv_set(mod, name, value)
    def self.rb_mod_remove_cvar(mod, name) = mod.remove_class_variable(name)
    #: (values, VALUE) -> VALUE
    def self.rb_mod_class_variables(arguments, mod) = mod.class_variables(*arguments)

    def self.class_variable_name(mod, name)
      Primitive.sigil_name?(name, 2) ? name : raise(Errors.name("'#{name}' is not a class variable name", mod, name))
    end
  end
end
