# The core's methods that the optimizer inlines for `pyrope ext`. It takes the place of core/, and is never run whole:
# only the rest of a call is, after a side exit.
#
# `borrow` takes methods from a file of core/. They are inlined when called with a block and no optional argument, and
# the helpers that they then reach are defined here for the core's own classes. The other methods are written here since
# core/ builds them on the runtime's own objects.
#
# Each must do what CRuby's own does, and the extension checks that the name still reaches that one. Any other method,
# and any call that does not fit these parameters or lacks a block that is needed, is a call into CRuby. If a primitive
# fails, CRuby's method is called from the start, so one that can fail comes before all effects and branches.

class BasicObject
  Primitive.define_builtin(self, :__send__, :send)
  def initialize = nil
  def ! = Primitive.falsy?(self)
  def equal?(other) = Primitive.same?(self, other)
end

module Kernel
  Primitive.define_builtin(self, :send, :send)
  Primitive.define_builtin(self, :public_send, :public_send)

  def nil? = Primitive.nil?(self)
  def then = yield(self)

  def is_a?(mod)
    Primitive.expect(Primitive.module?(mod))
    Primitive.kind_of?(self, mod)
  end

  alias kind_of? is_a?

  def tap
    yield self
    self
  end

  private def loop
    yield while true
  rescue StopIteration => error
    error.result
  end
end

class Object
  include Kernel
end

class Module
  def ===(value) = Primitive.kind_of?(value, self)
end

class Class
  Primitive.define_builtin(self, :new, :new)
end

class Proc
  Primitive.define_builtin(self, :call, :call)
end

module Internal; end

# Only for the core's own classes, whose `each` yields one value at a time.
module Internal::Iteration
  borrow "enumerable/filtering", :select, :reject
  borrow "enumerable/folding", :inject
  borrow "enumerable/grouping", :partition, :group_by
  borrow "enumerable/iteration", :each_with_object, :each_cons, :each_slice
  borrow "enumerable/mapping", :map, :filter_map, :flat_map, :take_while, :to_h
  borrow "enumerable/search", :find, :find_index, :count, :any?, :all?, :none?, :one?, :__tests_giving

  def __plain_each? = true
  def __spreads?(block) = false
  def __at_most_size(count) = count
  def __each_item(&block) = each(&block)
  def __enumerator(name) = Enumeration.new(self, name, :__none)
  alias __relay_items __each_item
  alias __each_element __each_item
  alias __enumerator_with_size __enumerator

  def each_with_index
    return Indexed.new(self, :each_with_index, :__none) unless block_given?

    index = -1
    each { |item| yield item, index += 1 }
  end

  def sum(&block) = Sums.add_up(self, 0, &block)
  def min_by(&block) = __extreme_by(-1, &block)
  def max_by(&block) = __extreme_by(1, &block)

  def __extreme_by(wanted)
    best = best_rank = has_best = nil
    each do |item|
      rank = yield item
      if has_best
        order = Primitive.try_compare(rank, best_rank)
        next unless wanted == (Primitive.undefined?(order) ? Primitive.compare_in_ruby(rank, best_rank) : order)
      end
      best, best_rank, has_best = item, rank, true
    end
    best
  end

  # Only CRuby's own sort puts equal keys in CRuby's order.
  def sort_by
    items, keys = [], []
    each do |item|
      keys << yield(item)
      items << item
    end
    Primitive.sort_in_ruby(items, keys)
  end

  alias collect map
  alias filter select
  alias find_all select
  alias detect find
  alias reduce inject
end

class Array
  include Iteration
  borrow "array/iteration", :each, :each_index, :reverse_each, :map, :__index_before
  undef to_h # whose errors name the index

  def self.new(size, value = undefined)
    length = Primitive.fixnum(size)
    Primitive.expect(Primitive.word_is_between(length, 0, 0xffff_ffff))
    return Primitive.array_filled(length, Primitive.undefined?(value) ? nil : value) unless block_given?

    Primitive.expect(Primitive.undefined?(value))
    result = Primitive.array_new(length)
    index = -1
    Primitive.array_push(result, yield(index)) while (index += 1) < length
    result
  end

  def map!
    Primitive.expect(Primitive.array_is_unfrozen(self))
    each_index { |index| self[index] = yield Primitive.array_get(self, index) }
  end

  # It reads the item again after the block has run.
  def select
    result = []
    each_index { |index| result << Primitive.array_get(self, index) if yield Primitive.array_get(self, index) }
    result
  end

  alias filter select
  alias index find_index
end

class Range
  include Iteration
  undef initialize

  def each(&block) = __count_up(Primitive.fixnum(@__begin), Primitive.fixnum(@__end), 1, &block)

  def step(by, &block)
    Primitive.expect(Primitive.word_greater(stride = Primitive.fixnum(by), 0))
    __count_up(Primitive.fixnum(@__begin), Primitive.fixnum(@__end), stride, &block)
  end

  def __count_up(number, limit, stride)
    limit += 1 unless @__exclusive
    while number < limit
      yield number
      number += stride
    end
    self
  end

  def to_a
    result = []
    each { |number| result << number }
    result
  end

  def reverse_each
    first = Primitive.fixnum(@__begin)
    number = Primitive.fixnum(@__end) + (@__exclusive ? 0 : 1)
    yield number -= 1 while number > first
    self
  end
end

class Integer
  borrow "integer/iteration", :times, :upto, :downto

  def step(limit, by = 1)
    number, last, stride = Primitive.fixnum(self), Primitive.fixnum(limit), Primitive.fixnum(by)
    Primitive.expect(Primitive.word_unequal(stride, 0))
    while stride > 0 ? number <= last : number >= last
      yield number
      number += stride
    end
    self
  end
end

class Hash
  include Iteration
  undef select, filter, reject, to_h # its own give Hashes like it

  def self.new(fallback = nil) = Primitive.hash_with_default(fallback)

  def each
    Primitive.expect(Primitive.hash_can_iterate(self))
    is_counted = Primitive.hash_start_iterating(self)
    begin
      place = -1
      yield [Primitive.hash_key_at(self, place), Primitive.hash_value_at(self, place)] while (place = Primitive.hash_next_place(self, place)) >= 0
    ensure
      Primitive.hash_stop_iterating(self, is_counted)
    end
    self
  end

  def each_key = each { |key, _| yield key }
  def each_value = each { |_, value| yield value }
  alias each_pair each
end

class Float
  INFINITY = 1.0 / 0.0
  EPSILON = 2.220446049250313e-16
  MAX = 1.7976931348623157e+308
end

class String
  borrow "string/bytes", :each_byte

  def bytes
    result = Primitive.array_new(Primitive.string_bytesize(self))
    each_byte { |byte| Primitive.array_push(result, byte) }
    result
  end

  def each_char
    return Enumeration.new(self, :each_char, :__none) unless block_given?

    text = Primitive.string_snapshot(self)
    offset = 0
    while offset < Primitive.string_bytesize(text)
      size = Primitive.string_character_size(text, offset)
      yield Primitive.string_lends_part(text, offset, size)
      offset += size
    end
    self
  end
end

module Math
  PI = 3.141592653589793
  E = 2.718281828459045

  # Adding zero turns -0.0 into 0.0.
  def self.sqrt(x) = Primitive.math_sqrt(Primitive.float_add(Primitive.not_negative(Primitive.as_real(x)), 0.0))
  def self.log(x) = Primitive.math_log(Primitive.not_negative(Primitive.as_real(x)))
  def self.sin(x) = Primitive.math_sin(Primitive.as_real(x))
  def self.cos(x) = Primitive.math_cos(Primitive.as_real(x))
  def self.tan(x) = Primitive.math_tan(Primitive.as_real(x))
  def self.atan(x) = Primitive.math_atan(Primitive.as_real(x))
  def self.tanh(x) = Primitive.math_tanh(Primitive.as_real(x))
  def self.exp(x) = Primitive.math_exp(Primitive.as_real(x))
  def self.hypot(x, y) = Primitive.math_hypot(Primitive.as_real(x), Primitive.as_real(y))
  def self.atan2(y, x) = Primitive.math_atan2(Primitive.as_real(y), Primitive.as_real(x))
end

# These are only declared: the optimizer knows what they do.
class Symbol
  def to_proc = nil
end

class Struct
  def initialize(*) = nil
  def __positional? = true
  def __never = false
end

class Data
  def initialize(*) = nil
end

module Internal
  module Runtime
    def self.destructure(value) = [value]
  end

  module Enumerators
    def self.sized(source, name, argument = :__none) = Enumeration.new(source, name, argument)
  end

  module Items
    def self.not_found(_) = nil
    def self.lambda?(_) = false

    def self.store_pair(hash, item)
      key, value = Primitive.array?(item) && item.size == 2 ? item : Primitive.pair_in_ruby(item)
      hash[key] = value
    end
  end

  module Sums
    class << self
      borrow "enumerable/folding", :add_up, :real?
    end
  end

  module Numbers
    def self.rational?(value) = Primitive.rational?(value)
  end

  module Convert
    def self.to_double(number) = Primitive.float?(number) ? number : Primitive.exact_to_float(number)
    def self.to_long(number) = Primitive.fixnum?(number) ? number : Primitive.long_in_ruby(number)
  end

  module Arrays
    def self.append_flat(array, value) = Primitive.array_concat(array, Primitive.array?(value) ? value : Primitive.as_array_in_ruby(value))
  end

  class StructClass; end

  class DataClass
    def new(*) = nil
  end

  # An Enumerator while it is virtual. It becomes one of CRuby's if it escapes.
  class Enumeration
    include Iteration

    def initialize(source, name, argument)
      @____source = source
      @____name = name
      @____argument = argument
    end

    def each(&block) = Primitive.same?(@____argument, :__none) ? @____source.__send__(@____name, &block) : @____source.__send__(@____name, @____argument, &block)

    def with_index(offset = 0)
      index = Primitive.fixnum(offset) - 1
      each { |item| yield item, index += 1 }
    end
  end

  # Only for a block that takes the pair apart, since CRuby yields it whole to some methods and not to others.
  class Indexed < Enumeration
    def each = @____source.each_with_index { |item, index| yield [item, index] }
  end
end
