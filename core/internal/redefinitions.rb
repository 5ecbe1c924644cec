# autoload: Internal::Redefinitions
module Internal
  # The warnings for a method that has just replaced `previous`, which may be nil.
  module Redefinitions
    def self.check(mod, name, previous)
      current = Methods.own(mod, name)
      warn_of_discarding(name, previous) if $VERBOSE && previous && discarded?(previous, current)
      warn_of_slowing(mod, name) if previous && Primitive.method_is_core(previous) && Primitive.optimized_name?(name)
      warn_of_looping(name) if Primitive.same?(mod, Object) && Primitive.method_kind(current) == Methods::RUBY
      return unless Methods.vital?(name) && Primitive.method_kind(current) == Methods::RUBY

      replaced = previous || Primitive.method_find_super(mod, current)
      return unless replaced && Primitive.method_is_core(replaced)

      Warnings.warn("redefining '#{name}' may cause serious problems")
    end

    def self.discarded?(previous, current)
      kind = Primitive.method_kind(previous)
      return false if kind == Methods::UNDEFINED || kind == Methods::INHERITED

      !Primitive.aliased_method?(previous) && !Primitive.same_definition?(previous, current)
    end

    def self.warn_of_discarding(name, previous)
      Warnings.warn("method redefined; discarding old #{name}")
      position = Primitive.callable_code(previous) && Parameters.location(previous)
      Warnings.warn_at(position, "previous definition of #{Primitive.method_name(previous)} was here") if position
    end

    def self.warn_of_looping(name)
      Warnings.warn("redefining Object##{name} may cause infinite loop") if Methods.pervasive?(name)
    end

    def self.warn_of_old_respond_to(receiver, name, method)
      is_singleton = Primitive.singleton_class?(Primitive.dispatch_class(receiver))
      owner = is_singleton ? "#{Convert.to_s(receiver)}." : "#{Convert.class_name(receiver)}#"
      call = "#{owner}respond_to?(:#{name})"
      Warnings.deprecated("#{call} uses the deprecated method signature, which takes one parameter")
      position = Parameters.location(method)
      Warnings.warn_at(position, "respond_to? is defined here") if position
    end

    def self.warn_of_slowing(mod, name)
      return unless Warnings.enabled?(:performance)

      method = "#{Convert.module_name(mod)}##{name}"
      Warnings.warn("Redefining '#{method}' disables interpreter and JIT optimizations", :performance)
    end
  end
end
