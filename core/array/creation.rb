class Array
  include Enumerable

  def self.[](*items)
    array = Primitive.allocate(self)
    Primitive.array_replace(array, items)
    array
  end

  def self.try_convert(value) = Convert.try_ary(value)

  def initialize(size = undefined, filler = undefined)
    Primitive.check_frozen(self)
    if Primitive.undefined?(size)
      Warnings.verbose("given block not used") if block_given?
      Primitive.array_truncate(self, 0)
      return self
    end
    unless Primitive.fixnum?(size)
      source = Convert.try_ary(size) if Primitive.undefined?(filler)
      return __replace(source) if source

      size = Convert.to_long(size)
    end
    raise ArgumentError, "negative array size" if size < 0
    raise ArgumentError, "array size too big" if size > Arrays::SIZE_LIMIT

    Primitive.array_truncate(self, 0)
    Arrays.reserve(self, size)
    if block_given?
      Warnings.warn("block supersedes default value argument") unless Primitive.undefined?(filler)
      index = 0
      while index < size
        item = yield index
        __store(index, item) unless Primitive.array_push_at(self, index, item)
        index += 1
      end
    elsif Primitive.undefined?(filler)
      Primitive.array_resize(self, size)
    else
      Primitive.array_fill(self, 0, size, filler)
    end
    self
  end

  def replace(other) = __replace(other)
  alias initialize_copy replace
  private :initialize_copy

  def __replace(other)
    Primitive.check_frozen(self)
    Primitive.array_replace(self, Convert.to_ary(other))
    self
  end

  # A plain Array with the same items.
  def __copy = Primitive.array_slice(self, 0, Primitive.array_length(self))

  def to_a = Primitive.same?(Primitive.class_of(self), Array) ? self : __copy
  def to_ary = self
  def deconstruct = self
  def freeze = Primitive.freeze(self)

  def +(other)
    other = Convert.to_ary(other)
    result = Arrays.with_capacity(Primitive.array_length(self) + Primitive.array_length(other))
    Primitive.array_append(result, self, 0, Primitive.array_length(self))
    Primitive.array_append(result, other, 0, Primitive.array_length(other))
    result
  end

  def *(times)
    unless Primitive.fixnum?(times)
      separator = Convert.try_str(times)
      return __join(separator) if separator

      times = Convert.to_long(times)
    end
    raise ArgumentError, "negative argument" if times < 0

    length = Primitive.array_length(self)
    total = length * times
    raise ArgumentError, "argument too big" if total > Arrays::SIZE_LIMIT

    result = Arrays.with_capacity(total)
    Primitive.array_append(result, self, 0, length) if total > 0
    while (missing = total - result.size) > 0
      Primitive.array_append(result, result, 0, missing < result.size ? missing : result.size)
    end
    result
  end
end

module Kernel
  def Array(value) = Convert.try_ary(value) || Convert.try_a(value) || [value]
  module_function :Array
end

module Internal
  module Arrays
    # A size beyond this is an error of the program's; one below it may still be too much for the memory.
    SIZE_LIMIT = 0x0fff_ffff_ffff_ffff
    SURELY_FITS = 0x10_0000

    def self.check_capacity(capacity)
      return if capacity < SURELY_FITS || (capacity <= SIZE_LIMIT && Primitive.array_can_hold(capacity))

      raise Errors.no_memory
    end

    def self.with_capacity(capacity)
      check_capacity(capacity)
      Primitive.array_new(capacity)
    end

    def self.reserve(array, capacity)
      check_capacity(capacity)
      Primitive.array_reserve(array, capacity)
    end

    def self.count_argument(count)
      count = Convert.to_long(count)
      raise ArgumentError, "negative array size" if count < 0

      count
    end
  end
end
