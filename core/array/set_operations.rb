# Short arrays are searched with `eql?` alone; for longer ones a Hash pays.
class Array
  def -(other) = __without(Convert.to_ary(other))

  def difference(*others)
    others.map! { |other| Convert.to_ary(other) }
    result = __copy
    others.__each_element { |other| result = result.__without(other) }
    result
  end

  def __without(other)
    result = []
    if __short? || other.__short?
      __each_element { |item| result << item unless other.__holds_key?(item) }
    else
      excluded = other.__key_table
      __each_element { |item| result << item unless excluded.key?(item) }
    end
    result
  end

  def &(other) = __shared_with(Convert.to_ary(other))

  def intersection(*others)
    result = __copy
    others.__each_element { |other| result = result.__shared_with(Convert.to_ary(other)) }
    result
  end

  def __shared_with(other)
    result = []
    if __short? && other.__short?
      __each_element { |item| result << item if other.__holds_key?(item) && !result.__holds_key?(item) }
    else
      wanted = other.__key_table
      __each_element { |item| result << item unless Primitive.undefined?(Primitive.hash_delete(wanted, item)) }
    end
    result
  end

  def intersect?(other)
    other = Convert.to_ary(other)
    return __index_where(true) { |item| other.__holds_key?(item) } >= 0 if __short? && other.__short?

    shorter, longer = __order_by_length(other) < 0 ? [self, other] : [other, self]
    wanted = shorter.__key_table
    longer.__index_where(true) { |item| wanted.key?(item) } >= 0
  end

  def |(other) = __union([other])
  def union(*others) = __union(others)

  def __union(others)
    all = __copy
    others.__each_element { |other| all.__append(Convert.to_ary(other)) }
    return all.__unique unless all.__short?

    result = []
    all.__each_element { |item| result << item unless result.__holds_key?(item) }
    result
  end

  def __short? = Primitive.array_length(self) <= 16

  def __holds_key?(key)
    found = Primitive.array_try_has_key(self, key)
    Primitive.undefined?(found) ? __index_where(true) { |item| Compare.same_key?(key, item) } >= 0 : found
  end

  def __key_table
    table = {}
    __each_element { |item| table.__note(item) }
    table
  end
end
