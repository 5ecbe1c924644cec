class Hash
  def ==(other)
    return Convert.responds?(other, :to_hash) && Compare.equal?(other, self) unless Primitive.hash?(other)

    __same_entries?(:==, other) { |a, b| Compare.equal?(a, b) }
  end

  def eql?(other)
    return Convert.responds?(other, :to_hash) && Compare.same_key?(other, self) unless Primitive.hash?(other)

    __same_entries?(:eql?, other) { |a, b| Compare.same_key?(a, b) }
  end

  def <=(other) = __within?(Convert.to_hash(other), 0)
  def <(other) = __within?(Convert.to_hash(other), 1)
  def >=(other) = Convert.to_hash(other).__within?(self, 0)
  def >(other) = Convert.to_hash(other).__within?(self, 1)

  def __same_entries?(name, other, &equality)
    return true if Primitive.same?(self, other)
    return false unless Primitive.hash_size(self) == Primitive.hash_size(other)
    return true if Primitive.hash_size(self) == 0
    return false unless Primitive.hash_is_by_identity(self) == Primitive.hash_is_by_identity(other)
    return __entries_in?(other, &equality) if Primitive.hash_is_flat(self)

    Recursion.guard(name, self, other) { |recursive| recursive || __entries_in?(other, &equality) }
  end

  # `margin` is how many more entries the other must have.
  def __within?(other, margin)
    return false if Primitive.hash_size(self) + margin > Primitive.hash_size(other)

    __entries_in?(other) { |a, b| Compare.equal?(a, b) }
  end

  def __entries_in?(other)
    __each_entry do |key, value|
      counterpart = Primitive.hash_lookup(other, key)
      next if Primitive.same?(value, counterpart)
      return false if Primitive.undefined?(counterpart) || !yield(value, counterpart)
    end
    true
  end

  # The order of the entries makes no difference.
  def hash
    code = 0
    __each_entry do |key, value|
      code ^= Primitive.hash_code_combine(Primitive.hash_code(key), Primitive.hash_code(value))
    end
    Primitive.hash_code_combine(code, ~Primitive.hash_size(self))
  end
end
