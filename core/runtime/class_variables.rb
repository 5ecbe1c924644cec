module Internal
  # `@@name` in source text.
  module Runtime
    def self.read_class_variable(lexical, name) = ClassVariables.get(class_variable_scope!(lexical), name)
    def self.write_class_variable(lexical, name, value) = ClassVariables.set(class_variable_scope!(lexical), name, value)

    def self.class_variable_in_scope?(lexical, name)
      ClassVariables.defined?(class_variable_scope(lexical) || Object, name)
    end

    def self.class_variable_scope!(lexical)
      class_variable_scope(lexical) || raise(RuntimeError, "class variable access from toplevel")
    end

    # The nearest `class` or `module` around the code, not counting singleton classes and `class_eval` blocks.
    def self.class_variable_scope(lexical)
      while (parent = Primitive.lexical_parent(lexical))
        unless Primitive.lexical_skips_constants(lexical) || Primitive.lexical_is_instance_eval(lexical)
          mod = Primitive.lexical_module(lexical)
          return mod unless Primitive.singleton_class?(mod)
        end
        lexical = parent
      end
      nil
    end
  end
end
