module Internal
  # Changes to method tables, with their checks and hooks.
  module Methods
    PUBLIC = Abi::VISIBILITY_PUBLIC
    PROTECTED = Abi::VISIBILITY_PROTECTED
    PRIVATE = Abi::VISIBILITY_PRIVATE
    MODULE_FUNCTION = Abi::VISIBILITY_MODULE_FUNCTION

    RUBY = Abi::METHOD_RUBY
    BLOCK = Abi::METHOD_BLOCK
    READER = Abi::METHOD_READER
    WRITER = Abi::METHOD_WRITER
    BUILTIN = Abi::METHOD_BUILTIN
    UNDEFINED = Abi::METHOD_UNDEFINED
    INHERITED = Abi::METHOD_INHERITED

    # Whether a call would reach the core's own method.
    def self.builtin?(object, name)
      method = Primitive.method_find(Primitive.dispatch_class(object), name)
      method ? Primitive.method_is_core(method) : false
    end

    # Whether a call would reach a user's method.
    def self.overridden?(object, name)
      method = Primitive.method_find(Primitive.dispatch_class(object), name)
      method ? !Primitive.method_is_core(method) : false
    end

    def self.responds?(object, name, include_private)
      answer = Primitive.method_availability(object, name, include_private)
      return answer unless answer.nil?

      object.__send__(:respond_to_missing?, name, include_private ? true : false) ? true : false
    end

    # The entry in the module's own table, or nil.
    def self.own(mod, name)
      entry = Primitive.hash_lookup(Primitive.module_methods(mod), name)
      Primitive.undefined?(entry) ? nil : entry
    end

    # What `alias` and `private` act on: from a module they also see Object's methods.
    def self.find!(mod, name)
      method = Primitive.method_find_from_origin(mod, name) || Primitive.method_find(mod, name)
      target = Primitive.ivar_get(mod, :@__refined)
      method ||= Primitive.method_find(target, name) unless Primitive.undefined?(target)
      method ||= Primitive.method_find(Object, name) unless Primitive.class?(mod)
      method || raise(Errors.undefined_method(mod, name))
    end

    def self.check_modifiable(mod)
      subject = Primitive.singleton_class?(mod) ? Primitive.module_attached(mod) : mod
      raise Errors.frozen(subject) if Primitive.frozen?(mod) || Primitive.frozen?(subject)
    end

    def self.vital?(name) = name == :object_id || name == :__id__ || name == :__send__

    # The interpreter calls these on objects of every class.
    def self.pervasive?(name)
      name == :initialize || name == :method_missing || name == :respond_to? || name == :respond_to_missing?
    end

    def self.always_private?(name)
      case name
      when :initialize, :initialize_copy, :initialize_clone, :initialize_dup, :respond_to_missing? then true
      else false
      end
    end

    def self.add(mod, name, method)
      check_modifiable(mod)
      if always_private?(name) && !Primitive.singleton_class?(mod)
        method = Primitive.method_copy(method, Primitive.method_owner(method), PRIVATE)
      end
      previous = own(mod, name)
      Primitive.method_store(mod, name, method)
      added(mod, name, previous)
    end

    def self.added(mod, name, previous)
      is_delicate = previous || vital?(name) || (Primitive.same?(mod, Object) && pervasive?(name))
      Redefinitions.check(mod, name, previous) if is_delicate && !Primitive.core_loading?
      note_refined(mod, name)
      notify(mod, :method_added, :singleton_method_added, name)
      name
    end

    def self.note_refined(mod, name)
      Primitive.method_name_refined(name) unless Primitive.undefined?(Primitive.ivar_get(mod, :@__refined))
    end

    # Users' hooks must not learn that a part of the core is loaded late.
    def self.call_hook(receiver, hook, argument)
      return receiver.__send__(hook, argument) unless Primitive.core_loading?

      original = Primitive.method_find_original(Primitive.dispatch_class(receiver), hook)
      Primitive.method_call(original, receiver, [argument], nil, nil) if original
    end

    def self.notify(mod, hook, singleton_hook, name)
      return if Primitive.core_loading?

      if Primitive.singleton_class?(mod)
        Primitive.module_attached(mod).__send__(singleton_hook, name)
      else
        mod.__send__(hook, name)
      end
    end

    def self.set_visibility(mod, name, level)
      method = find!(mod, name)
      return if Primitive.method_visibility(method) == level

      entry = own(mod, name)
      if entry
        Primitive.method_store(mod, name, Primitive.method_copy(entry, Primitive.method_owner(entry), level))
      else
        Primitive.method_store(mod, name, Primitive.method_new_inherited(mod, name, level))
        note_refined(mod, name)
        notify(mod, :method_added, :singleton_method_added, name)
      end
    end

    # Returns what `private` and its like do.
    def self.set_visibilities(mod, names, level)
      Primitive.check_frozen(mod)
      is_single = names.size == 1
      list = (is_single && !Primitive.symbol?(names[0]) && Convert.try_ary(names[0])) || names
      Lists.each(list) { |name| set_visibility(mod, Convert.to_sym(name), level) }
      is_single ? names[0] : names
    end

    def self.add_module_function(mod, name)
      method = find!(mod, name)
      set_visibility(mod, name, PRIVATE)
      singleton = Primitive.singleton_class(mod)
      add(singleton, name, Primitive.method_copy(method, singleton, PUBLIC))
      code = Primitive.callable_code(method)
      Primitive.code_note_module_function(code, mod) if code && Primitive.same?(Primitive.code_owner(code), mod)
    end

    # Sets the visibility of the definitions that follow in the caller's scope.
    def self.set_default_visibility(level, name)
      lexical = Primitive.definition_scope
      if lexical
        Primitive.lexical_set_visibility(lexical, level)
      else
        Frames.caller_environment # which raises if that is why there is no scope
        Warnings.warn("calling #{name} without arguments inside a method may not have the intended effect")
      end
      nil
    end

    # The visibility of a method that `attr` or `define_method` adds to `mod`.
    def self.default_visibility(mod)
      lexical = Primitive.definition_scope
      return PUBLIC unless lexical && Primitive.same?(Primitive.lexical_module(lexical), mod)

      is_module_body = Primitive.lexical_parent(lexical) && !Primitive.lexical_is_instance_eval(lexical)
      is_module_body ? Primitive.lexical_visibility(lexical) : PUBLIC
    end

    def self.add_alias(mod, name, original)
      check_modifiable(mod)
      method = Primitive.method_find(mod, original) || find!(mod, original)
      entry = own(Primitive.method_owner(method), original)
      Primitive.method_note_alias(entry) if entry
      Runtime.note_alias(method, name)
      add(mod, name, Primitive.method_alias(method, name))
    end

    def self.undefine(mod, name)
      check_modifiable(mod)
      warn_of_removal("undefining", name)
      target = Primitive.ivar_get(mod, :@__refined)
      unless Primitive.method_find(mod, name) || (!Primitive.undefined?(target) && Primitive.method_find(target, name))
        attached = Primitive.singleton_class?(mod) && Primitive.module_attached(mod)
        raise Errors.undefined_method(Primitive.module?(attached) ? attached : mod, name)
      end

      Primitive.method_store(mod, name, Primitive.method_new_undefined(mod, name))
      note_refined(mod, name)
      notify(mod, :method_undefined, :singleton_method_undefined, name)
    end

    def self.remove(mod, name)
      check_modifiable(mod)
      warn_of_removal("removing", name)
      entry = own(mod, name)
      if entry.nil? || Primitive.method_kind(entry) == UNDEFINED
        raise Errors.name("method '#{name}' not defined in #{Convert.to_s(mod)}", mod, name)
      end

      Primitive.method_store(mod, name, nil)
      notify(mod, :method_removed, :singleton_method_removed, name)
    end

    def self.warn_of_removal(action, name)
      return if Primitive.core_loading? || !(vital?(name) || name == :initialize)

      Warnings.warn("#{action} '#{name}' may cause serious problems")
    end
  end
end
