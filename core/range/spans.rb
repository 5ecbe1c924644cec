module Internal
  # Turns a Range of indexes into `[start, count]`, for a sequence of `size` items.
  module Ranges
    # The value if it is a Range, a Range in its image if it has `begin`, `end` and `exclude_end?`, and otherwise nil.
    def self.from(value)
      return value if Primitive.kind_of?(value, Range)

      Primitive.leaf?(value) ? nil : from_lookalike(value)
    end

    def self.from_lookalike(value)
      return if Primitive.undefined?(first = Convert.check_call(value, :begin))
      return if Primitive.kind_of?(value, Enumerator::ArithmeticSequence)
      return if Primitive.undefined?(last = Convert.check_call(value, :end))
      return if Primitive.undefined?(exclusive = Convert.check_call(value, :exclude_end?))

      Primitive.allocate(Range).__set_ends(first, last, exclusive)
    end

    # Nil if it starts outside the sequence. The count stops at the sequence's end.
    def self.span(range, size)
      start = range.__begin
      stop = range.__end
      unless Primitive.fixnum?(start) && Primitive.fixnum?(stop)
        return span_between(start, stop, range.__exclusive, size)
      end

      stop += size if stop < 0
      clamped(start < 0 ? start + size : start, range.__exclusive ? stop : stop + 1, size)
    end

    def self.span!(range, size) = span(range, size) || raise(out_of_range(range))

    # It may start and end beyond the sequence.
    def self.open_span!(range, size)
      open_span_between(range.__begin, range.__end, range.__exclusive, size) || raise(out_of_range(range))
    end

    def self.span_between(first, last, exclusive, size)
      clamped(start_index(first, size), stop_index(last, exclusive, size), size)
    end

    def self.clamped(start, stop, size)
      return if start < 0 || start > size

      stop = size if stop > size
      [start, stop > start ? stop - start : 0]
    end

    def self.open_span_between(first, last, exclusive, size)
      start = start_index(first, size)
      stop = stop_index(last, exclusive, size)
      [start, stop > start ? stop - start : 0] if start >= 0
    end

    def self.start_index(first, size)
      return 0 if Primitive.nil?(first)

      start = Convert.to_long(first)
      start < 0 ? start + size : start
    end

    def self.stop_index(last, exclusive, size)
      return size if Primitive.nil?(last)

      stop = Convert.to_long(last)
      stop += size if stop < 0
      exclusive ? stop : stop + 1
    end

    def self.out_of_range(range) = RangeError.new("#{Convert.inspect(range)} out of range")
  end
end
