module Enumerable
  def inject(initial = undefined, operator = undefined)
    if !Primitive.undefined?(operator)
      Warnings.verbose("given block not used") if block_given?
      return __fold_by_name(initial, Convert.to_sym(operator))
    elsif !block_given?
      raise Errors.arity(0, 1, 2) if Primitive.undefined?(initial)

      return __fold_by_name(undefined, Convert.to_sym(initial))
    end

    started = !Primitive.undefined?(initial)
    result = started ? initial : nil
    __each_item do |item|
      result = started ? yield(result, item) : item
      started = true
    end
    result
  end
  alias reduce inject

  def __fold_by_name(initial, name)
    started = !Primitive.undefined?(initial)
    result = started ? initial : nil
    if name == :+ && Primitive.array?(self) && Primitive.fixnum?(base = started ? initial : 0)
      total = Primitive.array_try_sum(self, base)
      is_plain = __plain_each? && Primitive.has_core_method(base, :+) && !Primitive.array_is_empty(self)
      return total if is_plain && !Primitive.undefined?(total)
    end
    __each_item do |item|
      result = started ? Sums.apply(result, name, item) : item
      started = true
    end
    result
  end

  def sum(initial = 0, &block)
    return __sum_of_integers(initial) if !block_given? && Primitive.kind_of?(self, Range) && __integers?

    Sums.add_up(self, initial, &block)
  end
end

module Internal
  module Sums
    def self.apply(receiver, name, operand)
      if name == :+ && Primitive.integer?(receiver) && Primitive.has_core_method(receiver, :+)
        receiver + operand
      elsif name == :* && Primitive.integer?(receiver) && Primitive.has_core_method(receiver, :*)
        receiver * operand
      elsif Primitive.method_availability(receiver, name, false)
        receiver.__send__(name, operand)
      else
        Kernel.instance_method(:public_send).bind_call(receiver, name, operand)
      end
    end

    # From the first Float on, and for as long as the items are built-in real numbers, the sum is kept in `floats`, and
    # what rounding has lost in `error`.
    def self.add_up(source, total)
      floating = false
      exact = real?(total)
      floats = error = 0.0
      source.__each_element do |item|
        item = yield item if block_given?
        next total += item if Primitive.fixnum?(item) && Primitive.fixnum?(total) && !floating

        if !real?(item)
          total = floats if floating
          exact = floating = false
        elsif exact && (Primitive.float?(item) || Primitive.float?(total))
          floats = Convert.to_double(total)
          exact = false
          floating = true
        end
        next total += item unless floating

        addend = Convert.to_double(item)
        error += Primitive.float_addition_error(floats, addend)
        floats += addend
      end
      floating ? floats + error : total
    end

    def self.real?(value) = Primitive.integer?(value) || Primitive.float?(value) || Numbers.rational?(value)
  end
end
