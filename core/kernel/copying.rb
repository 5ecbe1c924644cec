module Internal
  module Copying
    # Values that are their own copies.
    def self.special?(object) = !Primitive.heap?(object) || Primitive.float?(object) || Primitive.bignum?(object)

    # An object of the same class with the same variables, which has yet to be initialized.
    def self.blank(object)
      return Modules.blank_copy(object) if Primitive.module?(object)

      with_variables(Primitive.allocate(Primitive.class_of(object)), object)
    end

    def self.with_variables(copy, original)
      Finalizers.copy(copy, original) if Primitive.ivars_copy(copy, original)
      copy
    end

    def self.check_freeze(freeze)
      return if Convert.special?(freeze)

      raise ArgumentError, "unexpected value for freeze: #{Convert.to_s(Primitive.class_of(freeze))}"
    end

    def self.clone_special(object, freeze)
      check_freeze(freeze)
      return object unless Primitive.same?(freeze, false)

      raise ArgumentError, "can't unfreeze #{Convert.to_s(Primitive.class_of(object))}"
    end

    def self.finish_clone(copy, original, freeze)
      copy_singleton_class(copy, original) unless Primitive.module?(original)
      if Primitive.nil?(freeze)
        copy.__send__(:initialize_clone, original)
        freeze = Primitive.frozen?(original)
        Primitive.string_chill_like(copy, original) if Primitive.string?(original)
      else
        copy.__send__(:initialize_clone, original, freeze:)
      end
      freeze ? Primitive.object_freeze(copy) : copy
    end

    def self.copy_singleton_class(copy, original)
      source = Primitive.dispatch_class(original)
      return unless Primitive.singleton_class?(source) && Primitive.same?(Primitive.module_attached(source), original)

      target = Primitive.singleton_class(copy)
      Primitive.ivars_copy(target, source)
      copy_contents(target, source)
      copy_singleton_class(target, source) unless Primitive.module_methods(Primitive.dispatch_class(source)).empty?
    end

    # Gives a new module the methods, constants and mixins of another.
    def self.copy_contents(target, source)
      Lists.each_pair(Primitive.module_methods(source)) do |name, method|
        Primitive.method_store(target, name, Primitive.method_transplant(method, source, target))
      end
      Lists.each_pair(Primitive.module_constants(source)) do |name, value|
        # A part that the binary lacks is one that the program never names.
        is_waiting = Primitive.core_autoload?(source, name) && Primitive.linked_autoload?(source, name)
        value = Primitive.constant_read(source, name) if is_waiting
        Primitive.constant_store(target, name, value)
        Primitive.constant_set_flags(target, name, Primitive.constant_flags(source, name))
      end
      Lists.each(%i[@__constant_locations @__autoloads]) do |name|
        table = Primitive.ivar_get(source, name)
        Primitive.ivar_set(target, name, Primitive.hash_copy(table)) unless Primitive.undefined?(table)
      end
      chain = Lists.map(Primitive.module_chain(source)) { |mod| Primitive.same?(mod, source) ? target : mod }
      Primitive.module_set_chain(target, chain)
    end
  end
end

module Kernel
  def dup
    return self if Copying.special?(self)

    copy = Copying.blank(self)
    copy.__send__(:initialize_dup, self)
    copy
  end
  Primitive.shortcut_install(self, :dup)

  def clone(freeze: nil)
    return Copying.clone_special(self, freeze) if Copying.special?(self)

    Copying.check_freeze(freeze)
    Copying.finish_clone(Copying.blank(self), self, freeze)
  end

  private

  def initialize_dup(original)
    initialize_copy(original)
    self
  end

  def initialize_clone(original, freeze: nil)
    Copying.check_freeze(freeze)
    initialize_copy(original)
    self
  end

  def initialize_copy(original)
    return self if Primitive.same?(self, original)

    Primitive.check_frozen(self)
    return self if Primitive.same?(Primitive.class_of(self), Primitive.class_of(original))

    raise TypeError, "initialize_copy should take same class object"
  end
end
