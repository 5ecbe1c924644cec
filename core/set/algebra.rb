# autoload: Set
class Set
  alias __dup dup

  def |(other) = __dup.__merge(other)
  alias + |
  alias union |

  def -(other) = __dup.__subtract(other)
  alias difference -

  def &(other)
    result = Primitive.allocate(Primitive.class_of(self))
    is_smaller = Primitive.kind_of?(other, Set) && __table.size < other.__table.size
    table = is_smaller ? other.__table : __table
    Sets.each_of(is_smaller ? self : other) { |item| result.__add(item) if table.key?(item) }
    result
  end
  alias intersection &

  def ^(other)
    result = __dup
    other = Primitive.allocate(Set).__merge(other) unless Primitive.kind_of?(other, Set)
    other.__each_key { |item| result.__add(item) unless result.__delete?(item) }
    result
  end

  def subset?(other) = __within?(Sets.checked(other), 0)
  alias <= subset?

  def proper_subset?(other) = __within?(Sets.checked(other), 1)
  alias < proper_subset?

  def superset?(other) = Sets.checked(other).__within?(self, 0)
  alias >= superset?

  def proper_superset?(other) = Sets.checked(other).__within?(self, 1)
  alias > proper_superset?

  # `margin` is how many more items the other must have.
  def __within?(other, margin)
    table = other.__table
    return false if __table.size + margin > table.size

    __each_key { |item| return false unless table.key?(item) }
    true
  end

  def <=>(other)
    return unless Primitive.kind_of?(other, Set)

    order = __table.size <=> other.__table.size
    order if order > 0 ? other.__within?(self, 0) : __within?(other, 0)
  end

  def intersect?(other) = __meets?(other)
  def disjoint?(other) = !__meets?(other)

  def __meets?(other)
    return other.__meets?(self) if Primitive.kind_of?(other, Set) && other.__table.size > __table.size

    unless Primitive.kind_of?(other, Set)
      raise ArgumentError, "value must be enumerable" unless Primitive.kind_of?(other, Enumerable)

      return other.__send__(:any?, self)
    end

    other.__each_key { |item| return true if __table.key?(item) }
    false
  end

  def ==(other)
    return true if Primitive.same?(self, other)

    Primitive.kind_of?(other, Set) && __table.__same_entries?(:==, other.__table) { true }
  end
  alias eql? ==

  def hash = Primitive.hash_code_combine(Primitive.identity_hash_code(Set), __table.hash)
end
