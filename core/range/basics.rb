class Range
  include Enumerable

  def initialize(first, last, exclusive = false)
    __check_uninitialized
    Runtime.check_range_ends(first, last) unless Primitive.fixnum?(first) && Primitive.fixnum?(last)
    __set_ends(first, last, exclusive)
    Primitive.freeze(self) if Primitive.same?(Primitive.class_of(self), Range)
  end

  def initialize_copy(source)
    return self if Primitive.same?(self, source)

    super
    @__begin = source.__begin
    @__end = source.__end
    @__exclusive = source.__exclusive
    self
  end

  def __set_ends(first, last, exclusive)
    @__begin = first
    @__end = last
    @__exclusive = exclusive ? true : false
    self
  end

  def __check_uninitialized
    Primitive.check_frozen(self)
    raise Errors.name("'initialize' called twice", self, :initialize) unless Primitive.nil?(@__exclusive)
  end

  def __begin = @__begin
  def __end = @__end
  def __exclusive = @__exclusive

  def begin = @__begin
  def end = @__end
  def exclude_end? = @__exclusive ? true : false

  def ==(other) = __same_ends?(:==, other) { |a, b| Compare.equal?(a, b) }
  def eql?(other) = __same_ends?(:eql?, other) { |a, b| Compare.same_key?(a, b) }

  def __same_ends?(name, other)
    return true if Primitive.same?(self, other)
    return false unless Primitive.kind_of?(other, Range) && Primitive.same?(@__exclusive, other.__exclusive)
    if Primitive.leaf?(@__begin) && Primitive.leaf?(@__end)
      return yield(@__begin, other.__begin) && yield(@__end, other.__end)
    end

    Recursion.guard(name, self, other) do |recursive|
      recursive || (yield(@__begin, other.__begin) && yield(@__end, other.__end))
    end
  end

  def hash
    code = Primitive.hash_code_combine(@__exclusive ? 1 : 2, Primitive.hash_code(@__begin))
    Primitive.hash_code_combine(code, Primitive.hash_code(@__end))
  end

  def to_s = Texts.concatenate(Convert.to_s(@__begin), __dots, Convert.to_s(@__end))

  def inspect
    Recursion.guard(:inspect, self) do |recursive|
      next +"(... #{__dots} ...)" if recursive

      first = Primitive.nil?(@__begin) && !Primitive.nil?(@__end) ? "".b : Convert.inspect(@__begin)
      last = Primitive.nil?(@__end) && !Primitive.nil?(@__begin) ? "" : Convert.inspect(@__end)
      Texts.concatenate(first, __dots, last)
    end
  end

  def __dots = @__exclusive ? "..." : ".."
end

module Internal
  module Runtime
    def self.check_range_ends(first, last)
      return if Primitive.nil?(first) || Primitive.nil?(last)

      raise ArgumentError, "bad value for range" if Primitive.nil?(first.__send__(:<=>, last))
    end
  end
end
