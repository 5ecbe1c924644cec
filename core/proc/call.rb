class Proc
  Primitive.define_builtin(self, :call, :call)
  alias yield call
  alias === call
  alias [] call

  def to_proc = self
end
