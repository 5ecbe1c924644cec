module Internal
  # Assigning and finding constants, with the warnings and hooks that users' code gets.
  module Constants
    PRIVATE = Abi::CONSTANT_PRIVATE
    DEPRECATED = Abi::CONSTANT_DEPRECATED

    def self.own?(mod, name) = Primitive.hash_try_has_key(Primitive.module_constants(mod), name)

    # Whether the entry has a value, as opposed to waiting for an autoload.
    def self.loaded?(mod, name) = !Primitive.undefined?(Primitive.hash_lookup(Primitive.module_constants(mod), name))

    def self.usable?(mod, name)
      loaded?(mod, name) || Primitive.core_autoload?(mod, name) || (own?(mod, name) && Autoload.usable?(mod, name))
    end

    def self.private?(mod, name) = Primitive.constant_flags(mod, name) & PRIVATE != 0
    def self.deprecated?(mod, name) = Primitive.constant_flags(mod, name) & DEPRECATED != 0
    def self.path(mod, name) = Primitive.same?(mod, Object) ? "#{name}" : "#{Errors.display_name(mod)}::#{name}"

    # Runs the parts of the core that wait for their first use, for reflection that would miss their classes.
    def self.load_core
      Lists.each_pair(Primitive.module_constants(Object)) do |name, _value|
        Primitive.constant_read(Object, name) if Primitive.core_autoload?(Object, name)
      end
    end

    def self.core_class?(klass)
      name = Primitive.permanently_named?(klass) && Primitive.module_name(klass).to_sym
      name && loaded?(Object, name) && location(Object, name).empty?
    end

    def self.assign(mod, name, value)
      store(mod, name, value)
      Methods.call_hook(mod, :const_added, name)
      value
    end

    def self.store(mod, name, value)
      Primitive.check_frozen(mod)
      Isolation.check_new_constant(value) if Primitive.in_other_ractor?
      Primitive.constant_read(mod, name) if Primitive.core_autoload?(mod, name)
      warn_of_reassignment(mod, name) if loaded?(mod, name)
      is_held = own?(mod, name) && !loaded?(mod, name) && Autoload.hold(mod, name, value)
      Primitive.constant_store(mod, name, value) unless is_held
      Positions.note(mod, :@__constant_locations, name)
    end

    def self.warn_of_reassignment(mod, name)
      scope = Primitive.same?(mod, Object) ? "" : "#{Convert.module_name(mod)}::"
      Warnings.warn("already initialized constant #{scope}#{name}")
      position = location(mod, name)
      Warnings.warn_at(position, "previous definition of #{name} was here") unless position.empty?
    end

    # [path, line], or empty for a constant of the core.
    def self.location(mod, name)
      is_assigned = loaded?(mod, name) || Primitive.core_autoload?(mod, name) || Autoload.held?(mod, name)
      return Autoload.location(mod, name) || [] unless is_assigned

      Positions.find(mod, :@__constant_locations, name) || []
    end

    # Yields each module that a reflective lookup searches.
    def self.each_scope(mod, inherit, through_object)
      return yield(mod) unless inherit

      scope = mod
      yield mod
      while scope
        Lists.each(Primitive.module_chain(scope)) do |each|
          yield each unless Primitive.same?(each, mod) || (!through_object && Primitive.same?(each, Object))
        end
        scope = Primitive.module_superclass(scope)
      end
      each_scope(Object, true, true) { |outer| yield outer } if through_object && !Primitive.class?(mod)
    end

    def self.holder(mod, name, inherit, through_object)
      if inherit
        nearest = Primitive.scoped_constant_holder(mod, name, through_object)
        return nearest if nearest.nil? || loaded?(nearest, name)
      end
      each_scope(mod, inherit, through_object) { |scope| return scope if usable?(scope, name) }
      nil
    end

    def self.get(mod, name, inherit, through_object)
      value = inherit ? Primitive.constant_try_get(mod, name, through_object) : undefined
      Primitive.undefined?(value) ? load(mod, name, inherit, through_object) : value
    end

    def self.load(mod, name, inherit, through_object)
      each_scope(mod, inherit, through_object) do |scope|
        next unless own?(scope, name)

        value = Primitive.constant_read(scope, name)
        next if Primitive.undefined?(value)

        Runtime.deprecated_constant(scope, name) if deprecated?(scope, name)
        return value
      end
      mod.__send__(:const_missing, name)
    end

    # Follows a name such as "A::B" up to its last part, and yields that part's scope, the part, and whether it is
    # also the first. With `is_lenient`, gives nil where a scope on the way is missing.
    def self.follow(mod, path, inherit, is_lenient)
      return yield(mod, Names.constant(path, mod), true) if Primitive.symbol?(path)

      path = Convert.to_str(path)
      unless Primitive.encoding_extends_ascii(Primitive.string_encoding(path))
        raise ArgumentError, "invalid class path encoding (non ASCII)"
      end

      parts = Primitive.string_is_valid(path) ? Primitive.path_names(path) : [path.to_sym]
      index = first = parts.size > 1 && parts[0] == :"" ? 1 : 0
      mod = Object if first == 1
      raise Errors.name("wrong constant name #{path}", mod, path) if Lists.index(parts, :"", first)

      while true
        name = Names.constant(parts[index], mod)
        return yield(mod, name, index == first) if index == parts.size - 1
        return if is_lenient && !holder(mod, name, inherit, index == first)

        mod = get(mod, name, inherit, index == first)
        index += 1
        next if Primitive.module?(mod)

        raise TypeError, "#{parts[first..index].join("::")} does not refer to class/module"
      end
    end

    # The class or module that a serialized object names.
    def self.module_at(path)
      raise ArgumentError, "can't retrieve anonymous class #{path}" if path.empty? || path.start_with?("#")

      names = Primitive.path_names(path)
      scope = Object
      names.each_with_index do |name, index|
        scope = usable?(scope, name) ? Primitive.constant_read(scope, name) : undefined
        if Primitive.undefined?(scope)
          raise ArgumentError, "undefined class/module #{names[0..index].join("::")}#{"::" if index < names.size - 1}"
        end
        raise TypeError, "#{path} does not refer to class/module" unless Primitive.module?(scope)
      end
      scope
    end

    def self.names(mod, inherit)
      flags = {}
      each_scope(mod, inherit, Primitive.same?(mod, Object)) do |scope|
        next if inherit && !Primitive.same?(mod, Object) && object_part?(scope, mod)

        Lists.each_pair(Primitive.module_constants(scope)) do |name, _value|
          flags[name] = !private?(scope, name) unless flags.key?(name)
        end
      end
      Lists.select(flags.keys) { |name| flags[name] }
    end

    # Whether `mod` has this ancestor only by way of Object.
    def self.object_part?(scope, mod)
      return false unless Primitive.class?(mod) && Primitive.module_inherits(mod, Object)

      ancestors = Mixins.ancestors(mod)
      Lists.index(ancestors, scope) >= ancestors.size - Mixins.ancestors(Object).size
    end

    def self.change_flags(mod, names, set, cleared)
      Primitive.check_frozen(mod)
      Lists.each(names) do |given|
        name = Convert.to_sym(given)
        raise not_defined(mod, name) unless own?(mod, name)

        Primitive.constant_set_flags(mod, name, (Primitive.constant_flags(mod, name) & ~cleared) | set)
      end
      mod
    end

    def self.not_defined(mod, name)
      Errors.name("constant #{Errors.display_name(mod)}::#{name} not defined", mod, name)
    end

    def self.remove(mod, name)
      Primitive.check_frozen(mod)
      raise not_defined(mod, name) unless own?(mod, name)

      Runtime.deprecated_constant(mod, name) if deprecated?(mod, name)
      value = loaded?(mod, name) || Primitive.core_autoload?(mod, name) ? Primitive.constant_read(mod, name) : nil
      Primitive.constant_remove(mod, name)
      value
    end

    # The default `const_missing` must know when it is called because a constant is private.
    def self.refuse_private(holder, name, scope)
      @private_holder = holder
      scope.__send__(:const_missing, name)
    ensure
      @private_holder = nil
    end

    def self.missing(mod, name)
      holder = @private_holder
      @private_holder = nil
      return Errors.name("uninitialized constant #{path(mod, name)}", mod, name) unless holder

      Errors.name("private constant #{Errors.display_name(holder)}::#{name} referenced", holder, name)
    end
  end
end
