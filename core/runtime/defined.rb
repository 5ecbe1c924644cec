module Internal
  # The tests of `defined?`, which `||=` shares.
  module Runtime
    def self.constant_in_scope?(lexical, name)
      holder = Primitive.constant_holder(lexical, name)
      holder && Constants.usable?(holder, name)
    end

    def self.constant_in_module?(mod, name)
      raise TypeError, "#{Convert.inspect(mod)} is not a class/module" unless Primitive.module?(mod)

      holder = Primitive.scoped_constant_holder(mod, name, false)
      holder && !Constants.private?(holder, name) && Constants.usable?(holder, name)
    end

    def self.function_defined?(receiver, name) = refinement_of(receiver, name) || Convert.responds?(receiver, name, true)

    def self.callable?(receiver, name, caller_self)
      method = refinement_of(receiver, name) || Primitive.method_find(Primitive.dispatch_class(receiver), name)
      return responds_to_missing?(receiver, name) unless method

      case Primitive.method_visibility(method)
      when Methods::PUBLIC then true
      when Methods::PROTECTED then Primitive.kind_of?(caller_self, Primitive.method_owner(method))
      else false
      end
    end

    def self.refinement_of(receiver, name) = Primitive.refined_name?(name) && Refinements.reached(receiver, name)

    def self.responds_to_missing?(receiver, name)
      answer = Convert.check_call(receiver, :respond_to_missing?, name, false)
      !Primitive.undefined?(answer) && answer
    end

    def self.super_defined?(receiver)
      method = Primitive.environment_method(Primitive.caller_environment)
      method && Primitive.method_find_super(Primitive.dispatch_class(receiver), method)
    end
  end
end
