class TrueClass
  Primitive.method_store(Primitive.singleton_class(self), :new, Primitive.method_new_undefined(self, :new))

  def to_s = Literals::TRUE
  alias inspect to_s
  def ===(other) = Primitive.same?(other, true) || (self == other ? true : false)
  def &(other) = other ? true : false
  def |(_other) = true
  def ^(other) = other ? false : true
end

class FalseClass
  Primitive.method_store(Primitive.singleton_class(self), :new, Primitive.method_new_undefined(self, :new))

  def to_s = Literals::FALSE
  alias inspect to_s
  def ===(other) = Primitive.same?(other, false) || (self == other ? true : false)
  def &(_other) = false
  def |(other) = other ? true : false
  alias ^ |
end

module Internal
  module Literals
    def self.ascii(text) = Primitive.string_copy_as(text, 2)

    EMPTY = Primitive.freeze(ascii(""))
    TRUE = Primitive.freeze(ascii("true"))
    FALSE = Primitive.freeze(ascii("false"))
  end
end
