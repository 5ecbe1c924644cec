module Internal
  # Turns a name that a user gave into a Symbol, or raises NameError if it is not of the right kind.
  module Names
    def self.instance_variable(name, receiver)
      symbol = Convert.to_sym(name)
      return symbol if Primitive.sigil_name?(symbol, 1)

      raise Errors.name("'#{symbol}' is not allowed as an instance variable name", receiver, given(name, symbol))
    end

    def self.class_variable(name, receiver)
      symbol = Convert.to_sym(name)
      return symbol if Primitive.sigil_name?(symbol, 2)

      raise Errors.name("'#{symbol}' is not allowed as a class variable name", receiver, given(name, symbol))
    end

    def self.attribute(name, receiver)
      symbol = Convert.to_sym(name)
      return symbol if Primitive.sigil_name?(symbol, 0) || (Primitive.core_loading? && Primitive.hidden_name?(symbol))

      raise Errors.name("invalid attribute name '#{symbol}'", receiver, symbol)
    end

    def self.constant(name, receiver)
      symbol = Convert.to_sym(name)
      return symbol if constant?(symbol)

      raise Errors.name("wrong constant name #{Convert.readable(symbol)}", receiver, given(name, symbol))
    end

    def self.constant?(symbol)
      return false unless Primitive.sigil_name?(symbol, 0)

      byte = Primitive.name_first_byte(symbol)
      return byte >= 65 && byte <= 90 if byte < 128

      initial = Primitive.symbol_name(symbol)[0]
      initial.downcase != initial
    end

    def self.given(name, symbol) = Primitive.string?(name) ? name : symbol
  end
end
