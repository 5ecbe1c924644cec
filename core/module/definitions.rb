module Internal
  module Methods
    # `body` is a Proc, a Method or an UnboundMethod.
    def self.define(mod, name, body, level)
      return add(mod, name, from_body(mod, name, body, level)) unless level == MODULE_FUNCTION

      define(mod, name, body, PRIVATE)
      define(Primitive.singleton_class(mod), name, body, PUBLIC)
    end

    def self.from_body(mod, name, body, level)
      Isolation.note_method_body(body) if Primitive.in_other_ractor?
      return Primitive.method_new_block(mod, name, body, level) if Primitive.proc?(body)
      unless Primitive.kind_of?(body, Method) || Primitive.kind_of?(body, UnboundMethod)
        raise TypeError, "wrong argument type #{Convert.class_name(body)} (expected Proc/Method/UnboundMethod)"
      end

      body.__copy_for(mod, name, level)
    end

    def self.body_or_block(body, block)
      return body unless Primitive.undefined?(body)

      block || raise(ArgumentError, "tried to create Proc object without a block")
    end
  end
end

class Module
  def define_method(name, body = undefined, &block)
    Methods.define(self, Convert.to_sym(name), Methods.body_or_block(body, block), Methods.default_visibility(self))
  end

  def alias_method(name, original) = Methods.add_alias(self, Convert.to_sym(name), Convert.to_sym(original))

  def undef_method(*names)
    Lists.each(names) { |name| Methods.undefine(self, Convert.to_sym(name)) }
    self
  end

  def remove_method(*names)
    Lists.each(names) { |name| Methods.remove(self, Convert.to_sym(name)) }
    self
  end

  def ===(object) = Primitive.kind_of?(object, self)
  Primitive.shortcut_install(self, :===)

  private

  def ruby2_keywords(*names)
    raise Errors.arity(0, 1, -1) if names.empty?

    Primitive.check_frozen(self)
    Lists.each(names) { |name| Ruby2Keywords.mark_method(self, Convert.to_sym(name)) }
    nil
  end

  def method_added(_name) = nil
  def method_removed(_name) = nil
  def method_undefined(_name) = nil
end
