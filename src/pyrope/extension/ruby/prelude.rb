# The core's methods that the optimizer inlines for `pyrope ext`. It takes the place of core/, and is never run whole:
# only the rest of a call is, after a side exit.
#
# Each method must do what CRuby's own does, and the extension checks that the name still reaches that one. Any other
# method, and any call that does not fit these parameters or lacks a block that is needed, is a call into CRuby. If a
# primitive fails, CRuby's method is called from the start, so one that can fail comes before all effects and branches.
# Counters use primitives, since an operator may have been redefined by the time that the rest runs.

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
  def map
    result = Primitive.array_new(Primitive.array?(self) ? Primitive.array_length(self) : 0)
    each { |item| Primitive.array_push(result, yield(item)) }
    result
  end

  def select
    result = Primitive.array_new(0)
    each { |item| Primitive.array_push(result, item) if yield item }
    result
  end

  def reject
    result = Primitive.array_new(0)
    each { |item| Primitive.array_push(result, item) unless yield item }
    result
  end

  def filter_map
    result = Primitive.array_new(0)
    each { |item| (value = yield item) && Primitive.array_push(result, value) }
    result
  end

  def flat_map
    result = Primitive.array_new(0)
    each do |item|
      value = yield item
      values = Primitive.array?(value) ? value : Primitive.as_array_in_ruby(value)
      index = 0
      while Primitive.word_less(index, Primitive.array_length(values))
        Primitive.array_push(result, Primitive.array_get(values, index))
        index = Primitive.word_add(index, 1)
      end
    end
    result
  end

  def count
    total = 0
    each { |item| total = Primitive.word_add(total, 1) if yield item }
    total
  end

  def any?
    each { |item| return true if yield item }
    false
  end

  def all?
    each { |item| return false unless yield item }
    true
  end

  def none?
    each { |item| return false if yield item }
    true
  end

  def find
    each { |item| return item if yield item }
    nil
  end

  def find_index
    index = 0
    each do |item|
      return index if yield item

      index = Primitive.word_add(index, 1)
    end
    nil
  end

  def inject(total = undefined)
    has_total = Primitive.undefined?(total) ? false : true
    total = nil unless has_total
    each do |item|
      total = has_total ? yield(total, item) : item
      has_total = true
    end
    total
  end

  def each_with_object(memo)
    each { |item| yield item, memo }
    memo
  end

  def each_with_index
    return Indexed.new(self, :each_with_index, nil) unless block_given?

    index = -1
    each { |item| yield item, index = Primitive.word_add(index, 1) }
  end

  # Only for a size of 2.
  def each_cons(size)
    Primitive.expect(Primitive.same?(size, 2))
    return Enumeration.new(self, :each_cons, size) unless block_given?

    previous = has_previous = nil
    each do |item|
      yield [previous, item] if has_previous
      previous = item
      has_previous = true
    end
    self
  end

  # It is exact until the first Float, compensated from then on, and plain once something else has come.
  def sum
    total = 0
    real = error = 0.0
    is_real = is_plain = false
    each do |item|
      term = yield item
      if Primitive.falsy?(is_plain) && Primitive.float?(term)
        real = Primitive.exact_to_float(total) unless is_real
        is_real = true
        error = Primitive.float_add(error, Primitive.sum_error(real, term))
        real = Primitive.float_add(real, term)
      elsif Primitive.falsy?(is_real)
        is_plain = true unless Primitive.integer?(term) || Primitive.exact?(term)
        total += term
      elsif Primitive.exact?(term)
        number = Primitive.exact_to_float(term)
        error = Primitive.float_add(error, Primitive.sum_error(real, number))
        real = Primitive.float_add(real, number)
      else
        is_real, is_plain = false, true
        total = real + term
      end
    end
    is_real ? Primitive.float_add(real, error) : total
  end

  def min_by
    best = least = has_best = nil
    each do |item|
      rank = yield item
      if has_best
        order = Primitive.try_compare(rank, least)
        next unless Primitive.word_less(Primitive.undefined?(order) ? Primitive.compare_in_ruby(rank, least) : order, 0)
      end
      best, least, has_best = item, rank, true
    end
    best
  end

  def max_by
    best = most = has_best = nil
    each do |item|
      rank = yield item
      if has_best
        order = Primitive.try_compare(rank, most)
        next unless Primitive.word_greater(Primitive.undefined?(order) ? Primitive.compare_in_ruby(rank, most) : order, 0)
      end
      best, most, has_best = item, rank, true
    end
    best
  end

  alias collect map
  alias filter select
  alias find_all select
  alias detect find
  alias reduce inject
end

class Array
  include Iteration

  def self.new(size, value = undefined)
    length = Primitive.fixnum(size)
    Primitive.expect(Primitive.word_is_between(length, 0, 0xffff_ffff))
    return Primitive.array_filled(length, Primitive.undefined?(value) ? nil : value) unless block_given?

    Primitive.expect(Primitive.undefined?(value))
    result = Primitive.array_new(length)
    index = 0
    while Primitive.word_less(index, length)
      Primitive.array_push(result, yield(index))
      index = Primitive.word_add(index, 1)
    end
    result
  end

  def each
    return Enumeration.new(self, :each, nil) unless block_given?

    index = 0
    while Primitive.word_less(index, Primitive.array_length(self))
      yield Primitive.array_get(self, index)
      index = Primitive.word_add(index, 1)
    end
    self
  end

  def each_index
    return Enumeration.new(self, :each_index, nil) unless block_given?

    index = 0
    while Primitive.word_less(index, Primitive.array_length(self))
      yield index
      index = Primitive.word_add(index, 1)
    end
    self
  end

  def reverse_each
    index = Primitive.array_length(self)
    while Primitive.word_greater(index = Primitive.word_min(index, Primitive.array_length(self)), 0)
      yield Primitive.array_get(self, index = Primitive.word_subtract(index, 1))
    end
    self
  end

  def map
    return Enumeration.new(self, :map, nil) unless block_given?

    result = Primitive.array_new(Primitive.array_length(self))
    each { |item| Primitive.array_push(result, yield(item)) }
    result
  end

  def map!
    Primitive.expect(Primitive.array_is_unfrozen(self))
    each_index { |index| self[index] = yield Primitive.array_get(self, index) }
  end

  # It reads the item again after the block has run.
  def select
    result = Primitive.array_new(0)
    each_index { |index| Primitive.array_push(result, Primitive.array_get(self, index)) if yield Primitive.array_get(self, index) }
    result
  end

  alias filter select
  alias index find_index
end

class Range
  include Iteration
  undef initialize

  def each
    number = Primitive.fixnum(@__begin)
    limit = Primitive.word_add(Primitive.fixnum(@__end), @__exclusive ? 0 : 1)
    while Primitive.word_less(number, limit)
      yield number
      number = Primitive.word_add(number, 1)
    end
    self
  end

  def to_a
    result = Primitive.array_new(0)
    each { |number| Primitive.array_push(result, number) }
    result
  end

  def reverse_each
    first = Primitive.fixnum(@__begin)
    number = Primitive.word_add(Primitive.fixnum(@__end), @__exclusive ? 0 : 1)
    yield number = Primitive.word_subtract(number, 1) while Primitive.word_greater(number, first)
    self
  end

  def step(by)
    Primitive.expect(Primitive.word_greater(stride = Primitive.fixnum(by), 0))
    number = Primitive.fixnum(@__begin)
    limit = Primitive.word_add(Primitive.fixnum(@__end), @__exclusive ? 0 : 1)
    while Primitive.word_less(number, limit)
      yield number
      number = Primitive.word_add(number, stride)
    end
    self
  end
end

class Integer
  def times
    return Enumeration.new(self, :times, nil) unless block_given?

    count = Primitive.fixnum(self)
    number = 0
    while Primitive.word_less(number, count)
      yield number
      number = Primitive.word_add(number, 1)
    end
    self
  end

  def upto(limit)
    return Enumeration.new(self, :upto, limit) unless block_given?

    number, last = Primitive.fixnum(self), Primitive.fixnum(limit)
    while Primitive.word_less_or_equal(number, last)
      yield number
      number = Primitive.word_add(number, 1)
    end
    self
  end

  def downto(limit)
    return Enumeration.new(self, :downto, limit) unless block_given?

    number, last = Primitive.fixnum(self), Primitive.fixnum(limit)
    while Primitive.word_greater_or_equal(number, last)
      yield number
      number = Primitive.word_subtract(number, 1)
    end
    self
  end

  def step(limit, by = 1)
    number, last, stride = Primitive.fixnum(self), Primitive.fixnum(limit), Primitive.fixnum(by)
    Primitive.expect(Primitive.word_unequal(stride, 0))
    while Primitive.word_greater(stride, 0) ? Primitive.word_less_or_equal(number, last) : Primitive.word_greater_or_equal(number, last)
      yield number
      number = Primitive.word_add(number, stride)
    end
    self
  end
end

class Hash
  def self.new(fallback = nil) = Primitive.hash_with_default(fallback)
end

class Float
  INFINITY = 1.0 / 0.0
  EPSILON = 2.220446049250313e-16
  MAX = 1.7976931348623157e+308
end

class String
  def bytes
    result = Primitive.array_new(Primitive.string_bytesize(self))
    each_byte { |byte| Primitive.array_push(result, byte) }
    result
  end

  def each_byte
    return Enumeration.new(self, :each_byte, nil) unless block_given?

    offset = 0
    while Primitive.word_less(offset, Primitive.string_bytesize(self))
      yield Primitive.string_byte(self, offset)
      offset = Primitive.word_add(offset, 1)
    end
    self
  end

  def each_char
    return Enumeration.new(self, :each_char, nil) unless block_given?

    text = Primitive.string_snapshot(self)
    offset = 0
    while Primitive.word_less(offset, Primitive.string_bytesize(text))
      size = Primitive.string_character_size(text, offset)
      yield Primitive.string_lends_part(text, offset, size)
      offset = Primitive.word_add(offset, size)
    end
    self
  end
end

module Math
  PI = 3.141592653589793
  E = 2.718281828459045

  def self.sqrt(x) = Primitive.math_sqrt(Primitive.as_real(x))
  def self.log(x) = Primitive.math_log(Primitive.as_real(x))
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

    def each(&block) = Primitive.nil?(@____argument) ? @____source.__send__(@____name, &block) : @____source.__send__(@____name, @____argument, &block)

    def with_index(offset = 0)
      index = Primitive.word_subtract(Primitive.fixnum(offset), 1)
      each { |item| yield item, index = Primitive.word_add(index, 1) }
    end
  end

  # Only for a block that takes the pair apart, since CRuby yields it whole to some methods and not to others.
  class Indexed < Enumeration
    def each = @____source.each_with_index { |item, index| yield [item, index] }
  end
end
