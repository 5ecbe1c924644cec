class Range
  def each(&block)
    return Enumerators.sized(self, :each) { __size } unless block_given?

    number = @__begin
    last = @__end
    return __each_successor(&block) unless Primitive.integer?(number) && Primitive.integer?(last)

    last -= 1 if @__exclusive
    while number <= last
      yield number
      number += 1
    end
    self
  end

  def __plain_each? = Primitive.has_core_method(self, :each)

  def __each_successor(&block)
    first = @__begin
    last = @__end
    if Primitive.integer?(first) && Primitive.nil?(last)
      Steps.each_integer(first, nil, 1, false, &block)
    elsif Primitive.symbol?(first) && (Primitive.symbol?(last) || Primitive.nil?(last))
      __each_string(Primitive.symbol_name(first), last && Primitive.symbol_name(last)) do |name|
        yield Primitive.symbol_from_string(name)
      end
    elsif (text = Convert.try_str(first))
      __each_string(text, last, &block)
    else
      __each_object(first, last, &block)
    end
    self
  end

  def __each_string(first, last, &block)
    Primitive.nil?(last) ? first.__upto_endless(&block) : first.__upto(Convert.to_str(last), @__exclusive, &block)
  end

  def __each_object(value, last)
    raise Ranges.not_iterable(value) unless Convert.responds?(value, :succ)

    while (order = Primitive.nil?(last) ? -1 : Ranges.order(value, last)) < 0
      yield value
      value = value.succ
    end
    yield value if order == 0 && !@__exclusive
  end

  def reverse_each
    return Enumerators.sized(self, :reverse_each) { __reverse_size } unless block_given?

    first = @__begin
    number = @__end
    raise Ranges.not_iterable(number) if Primitive.nil?(number)
    return super unless __counts_down?

    number -= 1 if @__exclusive
    while Primitive.nil?(first) || number >= first
      yield number
      number -= 1
    end
    self
  end

  def __counts_down? = Primitive.integer?(@__end) && (Primitive.integer?(@__begin) || Primitive.nil?(@__begin))

  def size = __size

  def __size
    first = @__begin
    if Primitive.integer?(first)
      Steps.count(first, @__end, 1, @__exclusive) if Primitive.nil?(@__end) || Ranges.numeric?(@__end)
    elsif Primitive.nil?(first) || !Convert.responds?(first, :succ)
      raise Ranges.not_iterable(first)
    end
  end

  def __reverse_size
    raise Ranges.not_iterable(@__end) if Primitive.nil?(@__end)

    if Primitive.integer?(@__begin)
      raise Ranges.not_iterable(@__end) unless Ranges.numeric?(@__end)

      __size
    elsif Primitive.nil?(@__begin)
      raise Ranges.not_iterable(@__end) unless Primitive.integer?(@__end)

      Float::INFINITY
    elsif !Convert.responds?(@__begin, :succ)
      raise Ranges.not_iterable(@__end)
    end
  end

  def count(value = undefined)
    return super(value) unless Primitive.undefined?(value)
    return super() if block_given?
    return Float::INFINITY if Primitive.nil?(@__begin) || Primitive.nil?(@__end)

    __integers? ? __size : super()
  end

  def __integers? = Primitive.integer?(@__begin) && Primitive.integer?(@__end)

  # CRuby adds as Integer#+ would, so an initial value of any other class makes the sum a Float.
  def __sum_of_integers(initial)
    count = __size
    total = count * (2 * @__begin + count - 1) / 2
    return initial + total if Primitive.integer?(initial)

    count == 0 ? initial : total.coerce(initial).inject(:+)
  end

  def to_a
    raise RangeError, "cannot convert endless range to an array" if Primitive.nil?(@__end)

    result = __integers? && __plain_each? ? Arrays.with_capacity(__size) : []
    __each_item { |item| result << item }
    result
  end
  alias entries to_a

  def to_set(*arguments, &block)
    raise RangeError, "cannot convert endless range to a set" if Primitive.nil?(@__end)

    super
  end

  def first(count = undefined)
    raise RangeError, "cannot get the first element of beginless range" if Primitive.nil?(@__begin)

    Primitive.undefined?(count) ? @__begin : __least_few(count)
  end

  def __least_few(count)
    count = Convert.to_long(count)
    raise ArgumentError, "negative array size (or size too big)" if count < 0

    result = []
    __each_item do |item|
      break if result.size == count

      result << item
    end
    result
  end

  def last(count = undefined)
    raise RangeError, "cannot get the last element of endless range" if Primitive.nil?(@__end)
    return @__end if Primitive.undefined?(count)
    return to_a.last(count) unless __counts_down? && __plain_each?
    return [] if @__begin && __size == 0

    __greatest_few(Arrays.count_argument(count)).reverse!
  end

  def min(count = undefined)
    raise RangeError, "cannot get the minimum of beginless range" if Primitive.nil?(@__begin)

    if block_given?
      if Primitive.nil?(@__end)
        raise RangeError, "cannot get the minimum of endless range with custom comparison method"
      end

      return Primitive.undefined?(count) ? super() : super(count)
    end
    return __least_few(count) unless Primitive.undefined?(count)

    @__begin if Primitive.nil?(@__end) || Compare.order(@__begin, @__end) < (@__exclusive ? 0 : 1)
  end

  def max(count = undefined)
    raise RangeError, "cannot get the maximum of endless range" if Primitive.nil?(@__end)

    if block_given? || (@__exclusive && !Ranges.numeric?(@__end))
      if Primitive.nil?(@__begin)
        raise RangeError, "cannot get the maximum of beginless range with custom comparison method"
      end

      return Primitive.undefined?(count) ? super() : super(count)
    end
    Primitive.undefined?(count) ? __greatest : __greatest_few(count)
  end

  def __greatest
    order = Primitive.nil?(@__begin) ? -1 : Compare.order(@__begin, @__end)
    return if order > 0
    return @__end unless @__exclusive
    raise TypeError, "cannot exclude non Integer end value" unless Primitive.integer?(@__end)
    return if order == 0
    unless Primitive.integer?(@__begin) || Primitive.nil?(@__begin)
      raise TypeError, "cannot exclude end value with non Integer begin value"
    end

    @__end - 1
  end

  def __greatest_few(count)
    count = Convert.to_long(count)
    raise ArgumentError, "negative array size (or size too big)" if count < 0

    result = []
    reverse_each do |item|
      break if result.size == count

      result << item
    end
    result
  end

  def minmax
    return super if block_given?

    greatest = max
    [min, greatest]
  end
end

module Internal
  module Ranges
    def self.not_iterable(value) = TypeError.new("can't iterate from #{Convert.class_name(value)}")
  end
end
