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
      return __each_without_end { yield it } if Primitive.nil?(@__last)

      value = @__first
      remaining = __size
      while remaining > 0
        yield value
        value += @__step unless @__step == 0
        remaining -= 1
      end
    end

    # CRuby lets the step coerce any value but an Integer, so an Integer step turns a Rational into a Float.
    def __each_without_end
      value = @__first
      while true
        yield value
        value = Primitive.integer?(value) ? value + @__step : Coercion.operate(value, :+, @__step)
      end
    end

    def __plain_each? = Primitive.has_core_method(self, :each)

    def size = __size

    def __size
      unless Steps.floating?(@__first, @__last, @__step)
        return Float::INFINITY if @__step == 0
        raise Errors.coercion(nil, @__last) if Primitive.nil?(@__first)
      end
      NumericSteps.count(@__first, @__last, @__step, @__exclusive)
    end

    def first(count = undefined)
      return __first_of(count) unless Primitive.undefined?(count)
      return @__first if Primitive.nil?(@__first) || Primitive.nil?(@__last)

      direction = Compare.order(@__step, 0)
      @__first unless direction > 0 ? @__first > @__last : direction < 0 && @__first < @__last
    end

    # A sequence whose size is NaN yields nothing, but has as many first values as are asked for.
    def __first_of(count)
      count = Convert.to_long(count)
      return __take(count) unless count > 0 && __unmeasurable?

      first, step = Convert.to_double(@__first), Convert.to_double(@__step)
      Array.new(count) { |index| index * step + first }
    end

    def __unmeasurable?
      return false unless Steps.floating?(@__first, @__last, @__step) && !Primitive.kind_of?(@__step, Complex)

      step = Convert.to_double(@__step)
      step != 0.0 && !step.infinite? && ((Steps.float_limit(@__last, step) - Convert.to_double(@__first)) / step).nan?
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
