# autoload: Internal::Listing
module Internal
  # The names of methods, by visibility.
  module Listing
    # Sets of visibilities.
    PUBLIC = 1 << Methods::PUBLIC
    PROTECTED = 1 << Methods::PROTECTED
    PRIVATE = 1 << Methods::PRIVATE
    VISIBLE = PUBLIC | PROTECTED

    # The first of the modules to have an entry for a name decides about it.
    def self.names(modules, levels)
      entries = {}
      Lists.each(modules) do |mod|
        Lists.each_pair(Primitive.module_methods(mod)) { |name, entry| entries[name] ||= entry }
      end
      Lists.select(entries.keys) { |name| !Primitive.hidden_name?(name) && matches?(entries[name], levels) }
    end

    def self.matches?(entry, levels)
      Primitive.method_kind(entry) != Methods::UNDEFINED && levels[Primitive.method_visibility(entry)] == 1
    end

    def self.of_module(mod, inherit, levels)
      return names([mod], levels) unless inherit

      target = Primitive.ivar_get(mod, :@__refined)
      names(Mixins.ancestors(mod) + (Primitive.undefined?(target) ? [] : Mixins.ancestors(target)), levels)
    end

    # Without `all`, it stops after the object's own class.
    def self.of_object(object, all, levels)
      modules = Mixins.ancestors(Primitive.dispatch_class(object))
      names(all ? modules : modules[0..Lists.index(modules, Primitive.class_of(object))], levels)
    end

    def self.singleton(object, all)
      klass = Primitive.dispatch_class(object)
      is_own = Primitive.singleton_class?(klass) && Primitive.same?(Primitive.module_attached(klass), object)
      return is_own ? names([klass], VISIBLE) : [] unless all

      modules = []
      while Primitive.singleton_class?(klass)
        modules.concat(Primitive.module_chain(klass))
        klass = Primitive.module_superclass(klass)
      end
      names(modules, VISIBLE)
    end

    def self.defined?(mod, name, inherit, levels)
      name = Convert.to_sym(name)
      entry = inherit ? Primitive.method_find(mod, name) : Methods.own(mod, name)
      entry ? matches?(entry, levels) : false
    end

    def self.undefined_names(mod)
      names = []
      Lists.each_pair(Primitive.module_methods(mod)) do |name, entry|
        names << name if Primitive.method_kind(entry) == Methods::UNDEFINED
      end
      names
    end
  end
end
