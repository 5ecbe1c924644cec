class Range
  def ===(value) = __covers?(value)

  def cover?(value) = Primitive.kind_of?(value, Range) ? __covers_range?(value) : __covers?(value)

  def include?(value)
    first = @__begin
    last = @__end
    return __covers?(value) if Ranges.linear?(first) || Ranges.linear?(last)
    return true if Primitive.nil?(first) && Primitive.nil?(last) && Ranges.linear?(value)
    return __covers?(value) if Ranges.integer_like?(first) || Ranges.integer_like?(last)
    if Primitive.nil?(first) || Primitive.nil?(last)
      raise TypeError, "cannot determine inclusion in beginless/endless ranges"
    end

    Primitive.string?(first) && Primitive.string?(last) ? __includes_string?(value) : super
  end
  alias member? include?

  def overlap?(other)
    unless Primitive.kind_of?(other, Range)
      raise TypeError, "wrong argument type #{Convert.class_name(other)} (expected Range)"
    end
    return false if Ranges.empty?(other.__begin, @__end, @__exclusive)
    return false if Ranges.empty?(@__begin, other.__end, other.__exclusive)

    if !Primitive.nil?(@__begin) && !Primitive.nil?(other.__begin)
      return false if Primitive.nil?(@__begin <=> other.__begin)
    elsif Primitive.nil?(@__begin) && Primitive.nil?(other.__begin) && !Primitive.nil?(@__end)
      return false if !Primitive.nil?(other.__end) && Primitive.nil?(@__end <=> other.__end)
    end
    !Ranges.empty?(@__begin, @__end, @__exclusive) && !Ranges.empty?(other.__begin, other.__end, other.__exclusive)
  end

  def __covers?(value)
    first = @__begin
    last = @__end
    if Primitive.fixnum?(value) && Primitive.fixnum?(first) && Primitive.fixnum?(last) &&
       Primitive.has_core_method(value, :<=>)
      return first <= value && (@__exclusive ? value < last : value <= last)
    end
    if Primitive.string?(value) && Primitive.string?(first) && Primitive.string?(last) &&
       Primitive.has_core_method(value, :<=>) && Primitive.has_core_method(first, :<=>)
      return Primitive.string_compare(first, value) <= 0 && Primitive.string_compare(value, last) < (@__exclusive ? 0 : 1)
    end

    (Primitive.nil?(first) || Ranges.reaches?(first, value, false)) &&
      (Primitive.nil?(last) || Ranges.reaches?(value, last, @__exclusive))
  end

  def __covers_range?(other)
    first = other.__begin
    last = other.__end
    return false if Primitive.nil?(last) && !Primitive.nil?(@__end)
    return false if Primitive.nil?(first) && !Primitive.nil?(@__begin)
    return false if Ranges.empty?(first, last, other.__exclusive)
    return false unless Primitive.nil?(first) || __covers?(first)

    order = Ranges.order(@__end, last)
    return false if order == Ranges::UNORDERED && !Primitive.nil?(@__end)
    return order >= 0 if Primitive.same?(@__exclusive, other.__exclusive)
    return order > 0 if @__exclusive

    order >= 0 || __covers_maximum?(other)
  end

  def __covers_maximum?(other)
    maximum = begin
      other.max
    rescue TypeError
      nil
    end
    !Primitive.nil?(maximum) && Ranges.order(@__end, maximum) >= 0
  end

  def __includes_string?(value)
    value = Convert.try_str(value)
    return false if Primitive.nil?(value)

    if Ranges.ascii_character?(@__begin) && Ranges.ascii_character?(@__end)
      return Ranges.ascii_character?(value) && (__covers?(value) || (!@__exclusive && value == @__end))
    end

    @__begin.__upto(@__end, @__exclusive) { |text| return true if Primitive.string_equal(text, value) }
    false
  end
end

module Internal
  module Ranges
    UNORDERED = 2

    # -1, 0, 1 or UNORDERED.
    def self.order(a, b)
      result = Compare.spaceship(a, b)
      Primitive.nil?(result) ? UNORDERED : Compare.sign(result, a, b)
    end

    def self.reaches?(value, last, exclusive) = order(value, last) < (exclusive ? 0 : 1)

    def self.empty?(first, last, exclusive)
      !Primitive.nil?(first) && !Primitive.nil?(last) && !reaches?(first, last, exclusive)
    end

    def self.numeric?(value) = Primitive.fixnum?(value) || Primitive.float?(value) || Primitive.kind_of?(value, Numeric)

    def self.linear?(value)
      numeric?(value) || (!Primitive.leaf?(value) && Primitive.kind_of?(value, Time))
    end

    def self.integer_like?(value) = !Primitive.leaf?(value) && !Primitive.nil?(Convert.try_int(value))
    def self.ascii_character?(text) = Primitive.string_bytesize(text) == 1 && text.ascii_only?
  end
end
