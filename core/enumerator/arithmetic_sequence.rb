# autoload: Enumerator
class Enumerator
  class ArithmeticSequence < Enumerator
    class << self
      undef_method :new

      def allocate = raise(TypeError, "allocator undefined for #{Convert.module_name(self)}")
    end

    def __set_bounds(first, last, step, exclusive)
      @__first = first
      @__last = last
      @__step = step
      @__exclusive = exclusive ? true : false
      self
    end

    def begin = @__first
    def end = @__last
    def step = @__step
    def exclude_end? = @__exclusive

    def each(&block)
      return self unless block_given?

      if Primitive.integer?(@__first) && Primitive.integer?(@__last) && Primitive.integer?(@__step) && @__step != 0
        Steps.each_integer(@__first, @__last, @__step, @__exclusive, &block)
      elsif Steps.floating?(@__first, @__last, @__step) && !Primitive.kind_of?(@__step, Complex)
        Steps.each_float(@__first, @__last, @__step, @__exclusive, &block)
      else
        __each_sum(&block)
      end
      self
    end

    def __each_sum
      value = @__first
      remaining = Primitive.nil?(@__last) && !Primitive.nil?(@__first) ? Float::INFINITY : __size
      while remaining > 0
        yield value
        value += @__step
        remaining -= 1
      end
    end

    def __plain_each? = Primitive.has_core_method(self, :each)

    def size = __size

    def __size
      raise Errors.coercion(nil, @__last) if Primitive.nil?(@__first)

      NumericSteps.count(@__first, @__last, @__step, @__exclusive)
    end

    def first(count = undefined)
      return __take(count) unless Primitive.undefined?(count)
      return @__first if Primitive.nil?(@__first) || Primitive.nil?(@__last)

      @__first unless Compare.order(@__step, 0) * Compare.order(@__first, @__last) > 0
    end

    def last(count = undefined)
      raise RangeError, "cannot get the last element of endless arithmetic sequence" if Primitive.nil?(@__last)

      steps = (@__last - @__first).div(@__step)
      return Primitive.undefined?(count) ? nil : [] if steps < 0

      final = @__first + @__step * steps
      final, steps = final - @__step, steps - 1 if @__exclusive && final == @__last
      Primitive.undefined?(count) ? final : __ending_with(final, Convert.to_int(count), steps + 1)
    end

    # As in CRuby, any kind of number but an Integer turns into a Float here.
    def __ending_with(final, count, size)
      count = Arrays.count_argument(count > size ? size : count)
      step = Primitive.integer?(@__step) ? @__step : Numbers.float(@__step)
      value = (Primitive.integer?(final) ? final : Numbers.float(final)) - step * count
      Array.new(count) { value += step }
    end

    def ==(other) = Primitive.kind_of?(other, ArithmeticSequence) && __fields == other.__fields
    alias === ==
    alias eql? ==

    def hash = __fields.hash
    def __fields = [@__first, @__last, @__step, @__exclusive]

    def inspect
      receiver = Primitive.kind_of?(@__receiver, Range) ? "(#{@__receiver})" : @__receiver
      Convert.binary_if_ascii("(#{receiver}.#{__describe_call(@__name, @__arguments, @__keywords)})")
    end
    alias to_s inspect

    # `array[self]`
    def __pick_from(array)
      step = Convert.to_long(@__step)
      raise ArgumentError, "slice step cannot be zero" if step == 0

      start, count = __span(Primitive.array_length(array), step)
      part = start && array.__slice(start, count)
      return unless part

      Primitive.array_reverse(part) if step < 0
      Array.new((part.size + step.abs - 1) / step.abs) { |index| part[index * step.abs] }
    end

    def __span(size, step)
      low, high, exclusive = @__first, @__last, @__exclusive
      if step < 0
        low, high = high, low
        low, exclusive = Convert.to_long(low) + 1, false if exclusive && !Primitive.nil?(low)
      end
      return Ranges.span_between(low, high, exclusive, size) if step.abs == 1

      start, count = Ranges.open_span_between(low, high, exclusive, size)
      raise Ranges.out_of_range(self) if start.nil? || start > size || count > size

      [start, count]
    end
  end
end
