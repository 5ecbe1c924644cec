class Integer
  def &(other) = Primitive.integer?(other) ? Primitive.integer_and(self, other) : Coercion.bitwise(self, :&, other)
  def |(other) = Primitive.integer?(other) ? Primitive.integer_or(self, other) : Coercion.bitwise(self, :|, other)
  def ^(other) = Primitive.integer?(other) ? Primitive.integer_xor(self, other) : Coercion.bitwise(self, :^, other)
  def ~ = Primitive.integer_subtract(-1, self)

  def <<(count) = Integers.shift(self, Primitive.integer?(count) ? count : Convert.to_int(count))
  def >>(count) = Integers.shift(self, -(Primitive.integer?(count) ? count : Convert.to_int(count)))

  def [](index, count = undefined)
    return Integers.bits(self, Convert.to_int(index), count) unless Primitive.undefined?(count)
    return Primitive.word_bit(self, index) if Primitive.fixnum?(self) && Primitive.fixnum?(index)
    return Integers.bit_range(self, index) if Primitive.kind_of?(index, Range)

    index = Convert.to_int(index)
    return Primitive.integer_bit(self, index) if Primitive.fixnum?(index)

    index > 0 && self < 0 ? 1 : 0
  end

  def allbits?(mask)
    mask = Convert.to_int(mask)
    self & mask == mask
  end

  def anybits?(mask) = self & Convert.to_int(mask) != 0
  def nobits?(mask) = self & Convert.to_int(mask) == 0

  def bit_length = Primitive.integer_bit_length(self)
  def size = Primitive.fixnum?(self) ? 8 : Primitive.integer_magnitude_bytes(self)
end

module Internal
  module Integers
    # A longer shift would make a number of over 512 MB.
    LONGEST_SHIFT = 0xffff_ffff

    def self.shift(integer, count)
      return Primitive.integer_shift(integer, count) if Primitive.fixnum?(count) && count <= 1024
      return integer < 0 ? -1 : 0 if count < 0 || integer == 0
      raise RangeError, "shift width too big" if count > LONGEST_SHIFT
      raise Errors.no_memory unless Primitive.integer_bits_fit(Primitive.integer_bit_length(integer) + count)

      Primitive.integer_shift(integer, count)
    end

    def self.bits(integer, start, count)
      shifted = integer >> start
      takes_all = count < 0 || (Primitive.integer?(count) && shifted >= 0 && count >= shifted.bit_length)
      takes_all ? shifted : shifted & ((1 << count) - 1)
    end

    def self.bit_range(integer, range)
      first = range.__begin
      last = range.__end
      return beginless_bits(integer, last, range.__exclusive) if first.nil?
      return integer >> first if last.nil?

      order = Compare.order(first, last)
      return integer >> first if order > 0

      bits(integer, first, range.__exclusive ? last - first : last - first + 1)
    end

    def self.beginless_bits(integer, last, exclusive)
      return 0 if Numbers.negative?(last) || bits(integer, 0, exclusive ? last : last + 1) == 0

      raise ArgumentError, "The beginless range for Integer#[] results in infinity"
    end
  end
end
