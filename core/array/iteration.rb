# Each loop reads the length anew, since the block may change it.
class Array
  def each
    return __enumerator(:each) unless block_given?

    index = 0
    while index < Primitive.array_length(self)
      yield Primitive.array_get(self, index)
      index += 1
    end
    self
  end

  def __each_element
    index = 0
    while index < Primitive.array_length(self)
      yield Primitive.array_get(self, index)
      index += 1
    end
  end

  def __plain_each? = Primitive.has_core_method(self, :each)
  def __enumerator(name) = Enumerators.sized(self, name) { Primitive.array_length(self) }

  def each_index
    return __enumerator(:each_index) unless block_given?

    index = 0
    while index < Primitive.array_length(self)
      yield index
      index += 1
    end
    self
  end

  def reverse_each
    return __enumerator(:reverse_each) unless block_given?

    index = Primitive.array_length(self)
    yield Primitive.array_get(self, index) while (index = __index_before(index)) >= 0
    self
  end

  # The next index of a backward loop.
  def __index_before(index)
    length = Primitive.array_length(self)
    (index < length ? index : length) - 1
  end

  def map
    return __enumerator(:map) unless block_given?

    result = Primitive.array_new(Primitive.array_length(self))
    index = 0
    while index < Primitive.array_length(self)
      Primitive.array_push(result, yield(Primitive.array_get(self, index)))
      index += 1
    end
    result
  end
  alias __map map

  def collect(&block) = block_given? ? __map(&block) : __enumerator(:collect)
  Primitive.mark_as_same_method(self, :collect, :map)

  def map!
    return __enumerator(:map!) unless block_given?

    Primitive.check_frozen(self)
    index = 0
    while index < Primitive.array_length(self)
      __store(index, yield(Primitive.array_get(self, index)))
      index += 1
    end
    self
  end
  alias __map! map!

  def collect!(&block) = block_given? ? __map!(&block) : __enumerator(:collect!)
  Primitive.mark_as_same_method(self, :collect!, :map!)

  def cycle(times = undefined, &block)
    return Enumerators.optional(self, :cycle, times) { __cycle_size(times) } unless block_given?

    remaining = Items.optional_count(times)
    __each_element(&block) while !Primitive.array_is_empty(self) && (remaining.nil? || (remaining -= 1) >= 0)
    nil
  end

  def __cycle_size(times) = Primitive.array_is_empty(self) ? 0 : Items.cycle_size(Primitive.array_length(self), times)

  def sum(initial = 0, &block)
    total = block_given? ? undefined : __uniform_sum(initial)
    return total unless Primitive.undefined?(total)

    Primitive.float?(initial) && !block_given? ? __sum_onto_float(initial) : Sums.add_up(self, initial, &block)
  end

  # The exact numbers at the start are added up before they meet the Float.
  def __sum_onto_float(initial)
    exact = __copy.take_while { |item| Primitive.integer?(item) || Numbers.rational?(item) }
    integers = exact.select { |item| Primitive.integer?(item) }
    ratios = exact.reject { |item| Primitive.integer?(item) }
    initial += Sums.add_up(integers, 0) unless integers.empty?
    initial += Sums.add_up(ratios, 0) unless ratios.empty?
    Sums.add_up(__slice(exact.size, Primitive.array_length(self)), initial)
  end

  # `undefined` unless the items are all fixnums or all Floats.
  def __uniform_sum(initial)
    first = Primitive.array_at(self, 0)
    return Primitive.array_try_sum(self, initial) if Primitive.fixnum?(first) && Primitive.fixnum?(initial)
    if Primitive.fixnum?(first) && Primitive.float?(initial)
      total = Primitive.array_try_sum(self, 0)
      return Primitive.undefined?(total) ? total : initial + total
    end
    return undefined unless Primitive.float?(first) && (Primitive.fixnum?(initial) || Primitive.float?(initial))

    Primitive.array_try_sum_floats(self, Convert.to_double(initial))
  end

  def to_h(&block)
    return to_h { |item| Spreading.apply(block, item) } if Items.lambda?(block)

    result = {}
    index = 0
    while index < Primitive.array_length(self)
      item = Primitive.array_get(self, index)
      item = yield item if block_given?
      pair = Convert.try_ary(item)
      raise TypeError, "wrong element type #{Convert.class_name(item)} at #{index} (expected array)" unless pair

      length = Primitive.array_length(pair)
      raise ArgumentError, "wrong array length at #{index} (expected 2, was #{length})" unless length == 2

      result[Primitive.array_get(pair, 0)] = Primitive.array_get(pair, 1)
      index += 1
    end
    result
  end
end
