class Range
  def step(step = undefined, &block) = block_given? ? __step(step, &block) : __step_enumerator(:step, step)
  def %(step, &block) = block_given? ? __step(step, &block) : __step_enumerator(:%, step)

  def __step(step, &block)
    step = __checked_step(step)
    first = @__begin
    last = @__end
    if Primitive.integer?(first) && Primitive.integer?(step) && (Primitive.integer?(last) || Primitive.nil?(last))
      Steps.each_integer(first, last, step, @__exclusive, &block)
    elsif Ranges.numeric?(first) && Ranges.numeric?(step) && Steps.floating?(first, last, step)
      Steps.each_float(first, last, step, @__exclusive, &block)
    elsif Primitive.nil?(first)
      raise ArgumentError, "#step iteration for beginless ranges is meaningless"
    elsif Primitive.fixnum?(step) && __textual?
      countdown = 1
      __each_successor do |item|
        next unless (countdown -= 1) == 0

        yield item
        countdown = step
      end
    else
      __step_by_addition(first, last, step, &block)
    end
    self
  end

  def __textual? = Primitive.symbol?(@__begin) || !Primitive.nil?(Convert.try_str(@__begin))

  def __checked_step(step)
    if Primitive.undefined?(step)
      return 1 if Ranges.numeric?(Primitive.nil?(@__begin) ? @__end : @__begin) || __textual?

      raise ArgumentError, "step is required for non-numeric ranges"
    end
    raise ArgumentError, "step can't be 0" if Ranges.numeric?(step) && Ranges.numeric?(@__begin) && step == 0

    step
  end

  def __step_enumerator(name, step)
    arguments = Primitive.undefined?(step) ? [] : [step]
    step = __checked_step(step)
    if Ranges.numeric?(step) && __arithmetic?
      return Enumerators.arithmetic(self, name, arguments, nil, @__begin, @__end, step, @__exclusive)
    end
    raise ArgumentError, "#step for non-numeric beginless ranges is meaningless" if Primitive.nil?(@__begin)

    Enumerators.unsized(self, name, *arguments)
  end

  def __arithmetic?
    return Ranges.numeric?(@__end) if Primitive.nil?(@__begin)

    Ranges.numeric?(@__begin) && (Primitive.nil?(@__end) || Ranges.numeric?(@__end))
  end

  def __step_by_addition(value, last, step)
    while Primitive.nil?(last)
      yield value
      value += step
    end

    if Ranges.numeric?(value) && Ranges.numeric?(step) && Ranges.order(step, 0) < 0
      direction = 1
    else
      direction = Ranges.order(value, last)
      return unless direction == 0 || direction == Ranges.order(value, value + step)
    end
    order = 0
    while direction != 0 && (order = Ranges.order(value, last)) == direction
      yield value
      value += step
    end
    yield value if order == 0 && !@__exclusive
  end
end

module Internal
  # Arithmetic progressions. A `last` of nil means that there is no end.
  module Steps
    def self.floating?(first, last, step) = Primitive.float?(first) || Primitive.float?(last) || Primitive.float?(step)

    def self.each_integer(number, last, step, exclusive)
      last += step > 0 ? -1 : 1 if exclusive && !Primitive.nil?(last)
      while Primitive.nil?(last) || (step > 0 ? number <= last : number >= last)
        yield number
        number += step
      end
    end

    # Each value is computed afresh, so that rounding errors do not add up.
    def self.each_float(first, last, step, exclusive)
      step = Convert.to_double(step)
      first = Convert.to_double(first)
      last = float_limit(last, step)
      count = float_count(first, last, step, exclusive)
      step = 0.0 if step.abs == Float::INFINITY
      index = 0.0
      while index < count
        value = step == 0.0 ? first : index * step + first
        value = last if !exclusive && (step > 0.0 ? value > last : step < 0.0 && value < last)
        yield value
        index += 1.0
      end
    end

    def self.count(first, last, step, exclusive)
      if floating?(first, last, step)
        step = Convert.to_double(step)
        count = float_count(Convert.to_double(first), float_limit(last, step), step, exclusive)
        return count == Float::INFINITY ? count : count.to_i
      end
      return Float::INFINITY if Primitive.nil?(last)
      return Primitive.unexpected(Float::INFINITY) if step == 0
      return 0 if step > 0 ? first > last : first < last

      distance = last - first
      steps = Primitive.integer?(distance) && Primitive.integer?(step) ? distance / step : distance.div(step)
      exclusive && first + steps * step == last ? steps : steps + 1
    end

    def self.float_limit(last, step)
      return Convert.to_double(last) unless Primitive.nil?(last)

      step < 0.0 ? -Float::INFINITY : Float::INFINITY
    end

    # A Float. The end counts as reached if it is missed by no more than the rounding error.
    def self.float_count(first, last, step, exclusive)
      return Float::INFINITY if step == 0.0
      return (step > 0.0 ? first <= last : first >= last) ? 1.0 : 0.0 if step.abs == Float::INFINITY

      steps = (last - first) / step
      return 0.0 if exclusive ? steps <= 0.0 : steps < 0.0
      return steps unless steps < Float::INFINITY # or it is NaN, which no index is below

      error = (first.abs + last.abs + (last - first).abs) / step.abs * Float::EPSILON
      error = 0.5 if error > 0.5
      count = (exclusive ? steps - error : steps + error).to_i.to_f + 1.0
      following = count * step + first
      inside = following == last ? !exclusive : (first < last) == (following < last)
      inside && first != last ? count + 1.0 : count
    end
  end
end
