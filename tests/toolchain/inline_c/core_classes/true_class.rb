# primitives: true
class TrueClass
  def +(other) = Primitive.cexpr!("LONG2NUM(1 + NUM2LONG(other))")
  def <=>(other) = Primitive.cexpr!("self == other ? INT2FIX(0) : Qnil")
  def kind = Primitive.cexpr!("rb_obj_class(self)")
end
