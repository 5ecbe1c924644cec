class Proc
  def self.new(*arguments, **keywords, &block)
    raise ArgumentError, "tried to create Proc object without a block" unless block

    proc = Primitive.same?(Primitive.class_of(block), self) ? block : Primitive.proc_copy(block, self)
    Primitive.send_with(proc, :initialize, arguments, keywords, block) if Methods.overridden?(proc, :initialize)
    proc
  end

  def lambda? = Primitive.lambda?(self)
  def arity = Items.relayed_block(self)&.arity || Parameters.arity(self, Primitive.lambda?(self))
  def parameters(lambda: nil) = Parameters.list(self, Primitive.nil?(lambda) ? Primitive.lambda?(self) : lambda)
  def source_location = Parameters.location(self)
  def hash = Primitive.proc_hash_code(self)

  def ==(other)
    Primitive.proc?(other) && Primitive.same?(Primitive.class_of(self), Primitive.class_of(other)) &&
      Primitive.proc_equal(self, other)
  end
  alias eql? ==

  def dup
    copy = Functions.copy(self)
    copy.__send__(:initialize_dup, self)
    copy
  end

  def clone = Copying.finish_clone(Functions.copy(self), self, nil)
  def curry(arity = nil) = Functions.curry(self, arity)
  def >>(other) = Functions.compose(self, Functions.callable(other), Primitive.lambda?(self))
  def <<(other) = Functions.after(self, other)

  def ruby2_keywords
    Primitive.check_frozen(self)
    Ruby2Keywords.mark_proc(self)
    self
  end

  def to_s = Functions.describe(self)
  alias inspect to_s
end
