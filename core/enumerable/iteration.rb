# `each` may yield any number of values at a time. An "item" is those values packed into one.
module Enumerable
  # Whether `each` is known to yield exactly one value at a time, so that nothing needs packing.
  def __plain_each? = false

  # An `each` that looks at what its block returns sees nil.
  def __each_item(&block)
    return each(&block) if __plain_each?

    each do |*values|
      yield Items.pack(values)
      nil
    end
  end

  # Whether it matters to the block how many values `each` yields.
  def __spreads?(block) = !__plain_each? && (Primitive.has_open_arity(block) || Items.lambda?(block))

  # Here it sees what this block returns.
  def __relay_items(&block) = __plain_each? ? each(&block) : each { |*values| yield Items.pack(values) }

  def __each_item_with(arguments, &block)
    return __each_item(&block) if arguments.empty?

    each(*arguments) do |*values|
      yield Items.pack(values)
      nil
    end
  end

  # What methods shared with Array iterate over. An Array's own methods do not call `each`.
  def __each_element(&block) = __each_item(&block)

  # Enumerable's own methods always ask `size`. A class overrides `__enumerator` to measure itself for its methods.
  def __enumerator_with_size(name) = Enumerators.sized(self, name) { Items.size(self) }
  alias __enumerator __enumerator_with_size

  def __items
    items = []
    __each_item { |item| items << item }
    items
  end

  def to_a(*arguments, **keywords)
    return __items if arguments.empty? && keywords.empty?

    items = []
    each(*arguments, **keywords) do |*values|
      items << Items.pack(values)
      nil
    end
    items
  end
  alias entries to_a

  def each_entry(*arguments, &block)
    return Enumerators.sized(self, :each_entry, *arguments) { Items.size(self) } unless block_given?
    return Spreading.call(self, :each_entry, block, *arguments) if __spreads?(block)

    __each_item_with(arguments, &block)
    self
  end

  def each_with_index(*arguments)
    return Enumerators.sized(self, :each_with_index, *arguments) { Items.size(self) } unless block_given?

    index = -1
    if arguments.empty?
      __relay_items { |item| yield item, index += 1 }
    else
      each(*arguments) { |*values| yield Items.pack(values), index += 1 }
    end
    self
  end

  def each_with_object(memo)
    return Enumerators.sized(self, :each_with_object, memo) { Items.size(self) } unless block_given?

    __relay_items { |item| yield item, memo }
    memo
  end

  def reverse_each(*arguments)
    return Enumerators.sized(self, :reverse_each, *arguments) { Items.size(self) } unless block_given?

    items = []
    __each_item_with(arguments) { |item| items << item }
    yield Primitive.array_pop(items) until items.empty?
    self
  end

  def each_slice(size)
    length = Convert.to_long(size)
    raise ArgumentError, "invalid slice size" if length <= 0
    return Enumerators.sized(self, :each_slice, size) { Items.slice_count(self, length) } unless block_given?

    length = __at_most_size(length)
    capacity = length < 64 ? length : 64
    slice = Primitive.array_new(capacity)
    __relay_items do |item|
      next unless (slice << item).size == length

      full = slice
      slice = Primitive.array_new(capacity)
      yield full
    end
    yield slice unless slice.empty?
    self
  end

  def each_cons(size)
    length = Convert.to_long(size)
    raise ArgumentError, "invalid size" if length <= 0
    return Enumerators.sized(self, :each_cons, size) { Items.window_count(self, length) } unless block_given?
    return self if __at_most_size(length) < length

    window = []
    __relay_items do |item|
      Primitive.array_remove(window, 0, 1) if window.size == length
      yield Primitive.array_slice(window, 0, length) if (window << item).size == length
    end
    self
  end

  # CRuby trusts a collection's own `size` here.
  def __at_most_size(count)
    return count if __plain_each? && Primitive.has_core_method(self, :size)

    size = Items.size(self)
    Primitive.fixnum?(size) && size >= 0 && size < count ? size : count
  end

  def cycle(times = undefined, &block)
    return Enumerators.optional(self, :cycle, times) { Items.cycle_size(Items.size(self), times) } unless block_given?
    return Spreading.call(self, :cycle, block, Items.optional_count(times)) if __spreads?(block)

    remaining = Items.optional_count(times)
    return if remaining && remaining <= 0

    items = []
    __each_item do |item|
      items << item
      yield item
    end
    items.cycle(remaining && remaining - 1, &block)
  end

  def chain(*others) = Enumerators.chain([self, *others])
  def lazy = Enumerator::Lazy.__over(self)
end

module Internal
  module Items
    # The register of a method's block.
    BLOCK_REGISTER = 1

    def self.pack(values) = values.size > 1 ? values : values[0]

    def self.needs_several?(function) = function.arity > 1 || function.arity < -2

    # Not a Symbol's or a Method's Proc.
    def self.lambda?(block) = Primitive.strict_block?(block) && Primitive.callable_code(block)

    # Given the block that `map` hands to `each`, the user's block, whose arity it must show. Otherwise nil.
    def self.relayed_block(block)
      code = Primitive.callable_code(block)
      return unless code && Primitive.code_is_core(code) && (outer = Primitive.callable_outer(block))

      method = Primitive.environment_method(outer)
      return unless method && Primitive.same?(Primitive.method_owner(method), Enumerable)

      Primitive.environment_get(outer, BLOCK_REGISTER) if Primitive.code_name(Primitive.callable_code(method)) == :map
    end

    # Whether it stands for a lambda that takes a key and a value, to which `each` must not yield them as one pair.
    def self.relays_pairs?(block) = Primitive.strict_block?(block) && relayed_block(block)

    # Nil if it has no `size`.
    def self.size(enumerable)
      size = Convert.check_call(enumerable, :size)
      Primitive.undefined?(size) ? nil : size
    end

    def self.slice_count(enumerable, length)
      size = size(enumerable)
      Primitive.nil?(size) || (Primitive.float?(size) && size.infinite?) ? size : (size + (length - 1)).div(length)
    end

    def self.window_count(enumerable, length)
      size = size(enumerable)
      return if Primitive.nil?(size)

      count = size + (1 - length)
      Compare.order(count, 0) < 0 ? 0 : count
    end

    def self.cycle_size(size, times)
      count = optional_count(times)
      return size if Primitive.nil?(size) || Primitive.same?(size, 0)
      return Float::INFINITY unless count

      count <= 0 ? 0 : size * (Primitive.bignum?(times) ? times : count)
    end

    def self.optional_count(count) = Primitive.undefined?(count) || Primitive.nil?(count) ? nil : Convert.to_long(count)

    def self.count_to(action, count)
      count = Convert.to_long(count)
      raise ArgumentError, "attempt to #{action} negative size" if count < 0

      count
    end

    def self.not_found(if_none) = Primitive.undefined?(if_none) || Primitive.nil?(if_none) ? nil : if_none.call
    def self.warn_unused_block = Warnings.warn("given block not used")

    def self.check_iterable(source)
      return if Convert.responds?(source, :each)

      raise TypeError, "wrong argument type #{Convert.class_name(source)} (must respond to :each)"
    end

    # The rest of `dig`, once the first key has given `value`.
    def self.dig(value, keys)
      until keys.empty? || Primitive.nil?(value)
        if Primitive.array?(value) && Primitive.has_core_method(value, :dig)
          value = Primitive.array_at(value, Convert.to_long(Primitive.array_shift(keys)))
        elsif Primitive.hash?(value) && Primitive.has_core_method(value, :dig)
          value = value.__get(Primitive.array_shift(keys))
        else
          result = Convert.check_call(value, :dig, *keys)
          raise TypeError, "#{Convert.class_name(value)} does not have #dig method" if Primitive.undefined?(result)

          return result
        end
      end
      value
    end

    # Stores what the block of `to_h` gave.
    def self.store_pair(hash, item)
      pair = Convert.try_ary(item)
      raise TypeError, "wrong element type #{Convert.describe(item)} (expected array)" unless pair

      length = Primitive.array_length(pair)
      raise ArgumentError, "element has wrong array length (expected 2, was #{length})" unless length == 2

      hash[Primitive.array_get(pair, 0)] = Primitive.array_get(pair, 1)
    end
  end
end
