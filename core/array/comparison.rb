# Only an item that can hold other values may lead back to the array. So each loop runs unguarded until it meets one,
# and then goes on from there under the recursion guard.
class Array
  def ==(other)
    return true if Primitive.same?(self, other)
    return Convert.responds?(other, :to_ary) && Compare.equal?(other, self) unless Primitive.array?(other)

    __equal_from?(0, other, false)
  end

  def __equal_from?(index, other, guarded)
    while (length = Primitive.array_length(self)) == Primitive.array_length(other)
      return true if (index = Primitive.array_skip_same(self, other, index)) >= length

      item = Primitive.array_get(self, index)
      unless guarded || Primitive.leaf?(item)
        return Recursion.guard(:==, self, other) { |recursive| recursive || __equal_from?(index, other, true) }
      end
      return false unless Compare.equal?(item, Primitive.array_get(other, index))

      index += 1
    end
    false
  end

  def eql?(other) = Primitive.same?(self, other) || (Primitive.array?(other) && __eql_from?(0, other, false))

  def __eql_from?(index, other, guarded)
    while (length = Primitive.array_length(self)) == Primitive.array_length(other)
      return true if (index = Primitive.array_skip_same(self, other, index)) >= length

      item = Primitive.array_get(self, index)
      unless guarded || Primitive.leaf?(item)
        return Recursion.guard(:eql?, self, other) { |recursive| recursive || __eql_from?(index, other, true) }
      end
      return false unless Compare.same_key?(item, Primitive.array_get(other, index))

      index += 1
    end
    false
  end

  def <=>(other)
    other = Convert.try_ary(other)
    return unless other

    Primitive.same?(self, other) ? 0 : __order_from(0, other, false)
  end

  def __order_from(index, other, guarded)
    index = Primitive.array_skip_tied(self, other, index)
    while index < Primitive.array_length(self) && index < Primitive.array_length(other)
      item = Primitive.array_get(self, index)
      unless guarded || Primitive.leaf?(item)
        return Recursion.guard(:<=>, self, other) do |recursive|
          recursive ? __order_by_length(other) : __order_from(index, other, true)
        end
      end
      order = Compare.spaceship(item, Primitive.array_get(other, index))
      return order unless Primitive.same?(order, 0)

      index += 1
    end
    __order_by_length(other)
  end

  def __order_by_length(other) = Primitive.array_length(self) <=> Primitive.array_length(other)

  def hash
    code = Primitive.array_length(self)
    __each_element { |item| code = Primitive.hash_code_combine(code, Primitive.hash_code(item)) }
    code
  end
end
