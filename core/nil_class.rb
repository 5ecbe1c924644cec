class NilClass
  Primitive.method_store(Primitive.singleton_class(self), :new, Primitive.method_new_undefined(self, :new))

  def nil? = true
  def to_s = Literals::EMPTY
  def inspect = Literals.ascii("nil")
  def to_a = []
  def to_h = {}
  def to_i = 0
  def to_f = 0.0
  def =~(_other) = nil
  def ===(other) = Primitive.nil?(other) || (self == other ? true : false)
  def &(_other) = false
  def |(other) = other ? true : false
  alias ^ |
end
