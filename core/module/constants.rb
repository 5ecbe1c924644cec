class Module
  def self.constants(inherit = undefined)
    return super(inherit) unless Primitive.undefined?(inherit)
    return super(true) unless Primitive.same?(self, Module)

    scopes = Modules.nesting
    names = scopes.flat_map { |scope| Constants.names(scope, false) }
    names | Constants.names(scopes[0] || Object, true) | Constants.names(Object, true)
  end

  def self.nesting = Modules.nesting

  def constants(inherit = true) = Constants.names(self, inherit)

  def const_get(name, inherit = true)
    return Isolation.constant(self, name, inherit) if Primitive.in_other_ractor?

    value = inherit && Primitive.symbol?(name) ? Primitive.constant_try_get(self, name, true) : undefined
    return value unless Primitive.undefined?(value)

    Constants.follow(self, name, inherit, false) do |scope, last, is_first|
      Constants.get(scope, last, inherit, is_first)
    end
  end

  def const_defined?(name, inherit = true)
    return true if inherit && Primitive.symbol?(name) && !Primitive.undefined?(Primitive.constant_try_get(self, name, true))

    holder = Constants.follow(self, name, inherit, true) do |scope, last, is_first|
      Constants.holder(scope, last, inherit, is_first)
    end
    holder ? true : false
  end

  def const_source_location(name, inherit = true)
    Constants.follow(self, name, inherit, true) do |scope, last, is_first|
      holder = Constants.own?(scope, last) ? scope : Constants.holder(scope, last, inherit, is_first)
      Constants.location(holder, last) if holder
    end
  end

  def const_set(name, value) = Constants.assign(self, Names.constant(name, self), value)
  def const_missing(name) = Primitive.same?(name, :RubyVM) ? RubyVMStandIn::VM : raise(Constants.missing(self, name))

  def private_constant(*names)
    Warnings.verbose("private_constant with no argument is just ignored") if names.empty?
    Constants.change_flags(self, names, Constants::PRIVATE, 0)
  end

  def public_constant(*names)
    Warnings.verbose("public_constant with no argument is just ignored") if names.empty?
    Constants.change_flags(self, names, 0, Constants::PRIVATE)
  end

  def deprecate_constant(*names) = Constants.change_flags(self, names, Constants::DEPRECATED, 0)

  private

  def remove_const(name)
    symbol = Convert.to_sym(name)
    unless Names.constant?(symbol)
      raise Errors.name("'#{symbol}' is not allowed as a constant variable name", self, Names.given(name, symbol))
    end

    Constants.remove(self, symbol)
  end

  def const_added(_name) = nil
end
