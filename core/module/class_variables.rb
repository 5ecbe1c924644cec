module Internal
  # A class variable is stored as an instance variable of the module that holds it.
  module ClassVariables
    def self.get(mod, name)
      Isolation.refuse_class_variable(mod, name) if Primitive.in_other_ractor?
      holder = Primitive.class_variable_holder(mod, name) || holder(mod, name)
      raise Errors.name("uninitialized class variable #{name} in #{Errors.display_name(mod)}", mod, name) unless holder

      Primitive.ivar_get(holder, name)
    end

    def self.set(mod, name, value)
      Isolation.refuse_class_variable(mod, name) if Primitive.in_other_ractor?
      holder = Primitive.class_variable_holder(mod, name) || holder(mod, name) || mod
      Primitive.check_frozen(holder)
      Primitive.ivar_set(holder, name, value)
      value
    end

    def self.defined?(mod, name)
      Isolation.refuse_class_variable(mod, name) if Primitive.in_other_ractor?
      holder = Primitive.class_variable_holder(mod, name)
      Primitive.same?(holder, false) ? !holders(mod, name).empty? : !Primitive.nil?(holder)
    end

    def self.holders(mod, name) = Lists.select(scopes(mod)) { |scope| own?(scope, name) }
    def self.own?(mod, name) = !Primitive.undefined?(Primitive.ivar_get(mod, name))

    # A module's singleton class shares that module's variables.
    def self.scopes(mod)
      attached = Primitive.singleton_class?(mod) && Primitive.module_attached(mod)
      Primitive.module?(attached) ? [mod, *Mixins.ancestors(attached)] : [mod, *Mixins.ancestors(mod)]
    end

    def self.holder(mod, name)
      holders = holders(mod, name)
      return holders[0] if Primitive.same?(holders[0], holders[-1])

      raise "class variable #{name} of #{Convert.to_s(holders[0])} is overtaken by #{Convert.to_s(holders[-1])}"
    end

    def self.names(mod, inherit)
      (inherit ? scopes(mod) : [mod]).flat_map do |scope|
        Lists.select(Primitive.ivar_names(scope)) { |name| Primitive.sigil_name?(name, 2) }
      end.uniq
    end

    def self.remove(mod, name)
      Primitive.check_frozen(mod)
      value = Primitive.ivar_get(mod, name)
      if Primitive.undefined?(value)
        problem = self.defined?(mod, name) ? "cannot remove #{name}" : "class variable #{name} not defined"
        raise Errors.name("#{problem} for #{Errors.display_name(mod)}", mod, name)
      end
      Primitive.ivar_remove(mod, name)
      value
    end
  end
end

class Module
  def class_variable_get(name) = ClassVariables.get(self, Names.class_variable(name, self))
  def class_variable_set(name, value) = ClassVariables.set(self, Names.class_variable(name, self), value)
  def class_variable_defined?(name) = ClassVariables.defined?(self, Names.class_variable(name, self))
  def class_variables(inherit = true) = ClassVariables.names(self, inherit)

  def remove_class_variable(name)
    symbol = Convert.to_sym(name)
    raise Errors.name("wrong class variable name #{symbol}", self, name) unless Primitive.sigil_name?(symbol, 2)

    ClassVariables.remove(self, symbol)
  end
end
