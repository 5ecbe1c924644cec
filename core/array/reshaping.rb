class Array
  def reverse
    result = __copy
    Primitive.array_reverse(result)
    result
  end

  def reverse!
    Primitive.check_frozen(self)
    Primitive.array_reverse(self)
    self
  end

  def rotate(count = 1)
    count = Convert.to_word(count)
    length = Primitive.array_length(self)
    first = length == 0 ? 0 : count % length
    result = Primitive.array_new(length)
    Primitive.array_append(result, self, first, length - first)
    Primitive.array_append(result, self, 0, first)
    result
  end

  def rotate!(count = 1)
    count = Convert.to_word(count)
    Primitive.check_frozen(self)
    Primitive.array_rotate(self, count % Primitive.array_length(self)) unless Primitive.array_is_empty(self)
    self
  end

  def flatten(depth = nil)
    result = []
    __flatten_into(result, Primitive.nil?(depth) ? -1 : Convert.to_c_int(depth))
    result
  end

  def flatten!(depth = nil)
    Primitive.check_frozen(self)
    result = []
    __replace(result) if __flatten_into(result, Primitive.nil?(depth) ? -1 : Convert.to_c_int(depth))
  end

  # Tells whether anything was nested. It keeps its own stack, so any depth of nesting will do.
  def __flatten_into(result, depth)
    array = self
    index = 0
    parents = []
    indexes = []
    nested = false
    while index < Primitive.array_length(array) || !parents.empty?
      if index >= Primitive.array_length(array)
        array = Primitive.array_pop(parents)
        index = Primitive.array_pop(indexes)
        next
      end
      item = Primitive.array_get(array, index)
      index += 1
      inner = parents.size == depth ? nil : Convert.try_ary(item)
      next result << item unless inner

      parents << array
      indexes << index
      raise ArgumentError, "tried to flatten recursive array" if depth < 0 && Arrays.closes_cycle?(parents, inner)

      nested = true
      array = inner
      index = 0
    end
    nested
  end

  def transpose
    columns = nil
    __each_element do |item|
      row = Convert.to_ary(item)
      width = Primitive.array_length(row)
      columns ||= Array.new(width) { Primitive.array_new(Primitive.array_length(self)) }
      raise IndexError, "element size differs (#{width} should be #{columns.size})" unless width == columns.size

      column = -1
      columns[column] << Primitive.array_get(row, column) while (column += 1) < width
    end
    columns || []
  end

  def zip(other = undefined, *more, &block)
    may_spread = Primitive.undefined?(other) ? block_given? : Primitive.strict_block?(block)
    spreads = may_spread && Items.needs_several?(block)
    length = Primitive.array_length(self)
    other = Arrays.zip_operand(other, length) unless Primitive.undefined?(other)
    more.map! { |source| Arrays.zip_operand(source, length) } unless more.empty?
    result = Primitive.array_new(length) unless block_given?
    index = 0
    while index < Primitive.array_length(self)
      item = Primitive.array_get(self, index)
      tuple = Primitive.undefined?(other) ? [item] : [item, Primitive.array_at(other, index)]
      Arrays.extend_tuple(tuple, more, index) unless more.empty?
      block_given? ? (spreads ? yield(*tuple) : yield(tuple)) : result << tuple
      index += 1
    end
    result
  end
end

module Internal
  module Arrays
    # Brent's test: on an endless descent, an array comes to equal its ancestor at a depth that is a power of two.
    def self.closes_cycle?(parents, array)
      Primitive.same?(parents[(1 << (parents.size.bit_length - 1)) - 1], array)
    end

    def self.zip_operand(source, count)
      array = Convert.try_ary(source)
      return array if array

      array = []
      return array if count == 0

      Items.check_iterable(source)
      source.each { |*values| break if (array << Items.pack(values)).size == count }
      array
    end

    def self.extend_tuple(tuple, arrays, index)
      arrays.__each_element { |array| tuple << Primitive.array_at(array, index) }
    end
  end
end
