# primitives: true
module Kernel
  def sealed? = Primitive.cexpr!("rb_obj_frozen_p(self) ? Qtrue : Qfalse")

  module_function

  def scaled(number, by: 2)
    Primitive.attr! :leaf
    Primitive.cexpr! "DBL2NUM(NUM2DBL(number) * NUM2DBL(by))"
  end

  def given = Primitive.block_given_p ? :block : Primitive.block_given_p
end
