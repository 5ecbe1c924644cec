# autoload: Internal::RandomDraws
module Internal
  # Numbers below a limit or in a range, from a Mersenne Twister or from any object with `bytes`.
  # Each gives nil where there is nothing to choose from.
  class RandomDraws
    def self.from(generator) = new(Randoms.twister_of(generator), generator)

    def self.range?(value)
      return true if Primitive.kind_of?(value, Range)

      !Primitive.kind_of?(value, Numeric) && %i[begin end exclude_end?].all? { |name| Convert.responds?(value, name) }
    end

    def initialize(twister, generator = nil)
      @twister = twister
      @generator = generator
    end

    def fraction
      high, low = two_words
      Primitive.fraction_from_words(high, low)
    end

    def below(limit)
      return fraction if Primitive.float?(limit) && limit == 0.0
      return finite(limit) > 0.0 ? fraction * limit : nil if Primitive.float?(limit)
      return in_range(limit) if RandomDraws.range?(limit)

      up_to(Convert.to_int(limit) - 1)
    end

    def in_range(range)
      first = range.begin
      last = range.end
      raise Errno::EDOM if first.nil? || last.nil?
      raise Errors.implicit_conversion(range, "Integer") unless Convert.responds?(last, :-)

      width = last - first
      count = Primitive.float?(width) ? nil : Convert.try_int(width)
      return in_float_range(first, last, width, range.exclude_end?) unless count

      offset = up_to(range.exclude_end? ? count - 1 : count)
      offset && first + offset
    end

    # From 0 to `limit`. The most significant 32 bits come first, and the draw restarts as soon as it exceeds the limit.
    def up_to(limit)
      return nil if limit < 0
      return up_to_from_bytes(limit) unless @twister
      return Primitive.twister_up_to(@twister, limit) if Primitive.fixnum?(limit)

      bits = limit.bit_length
      number = drawn = 0
      while drawn < bits
        count = drawn == 0 ? (bits - 1) % 32 + 1 : 32
        number = number << count | (Primitive.twister_word(@twister) & ((1 << count) - 1))
        drawn += count
        number = drawn = 0 if number > limit >> (bits - drawn)
      end
      number
    end

    private

    def two_words
      @twister ? [Primitive.twister_word(@twister), Primitive.twister_word(@twister)] : bytes(8).unpack("LL")
    end

    def bytes(count)
      bytes = @generator.bytes(count)
      raise Errors.wrong_type(bytes, "String") unless Primitive.string?(bytes)
      raise RangeError, "random data too #{bytes.bytesize < count ? "short" : "long"}" unless bytes.bytesize == count

      bytes
    end

    # Asks for as many bytes at a time as CRuby does, and uses them in the same order.
    def up_to_from_bytes(limit)
      return 0 if limit == 0

      bits = limit.bit_length
      words = (bits + 31) / 32
      pool = left = 0
      while true
        pool, left = Primitive.fixnum?(limit) ? machine_number(words) : long_number(words), 32 * words if left < bits
        number = pool & ((1 << bits) - 1)
        return number if number <= limit

        pool >>= bits
        left -= bits
      end
    end

    def machine_number(words) = words == 1 ? bytes(4).unpack1("L") : bytes(8).unpack1("Q")
    def long_number(words) = bytes(4 * words).unpack("L*").inject { |number, word| number << 32 | word }

    def fraction_through_one
      high, low = two_words
      Primitive.float_scale(((high << 32 | low) * (1 << 53 | 1) >> 64).to_f, -53)
    end

    def in_float_range(first, last, width, exclusive)
      width = Convert.to_float(width)
      return across_all(finite(first) / 2.0, finite(last) / 2.0, exclusive) if width.infinite?
      return nil if finite(width) < 0.0 || (width == 0.0 && exclusive)

      first + (width == 0.0 ? 0.0 : (exclusive ? fraction : fraction_through_one) * width)
    end

    # For a range whose width overflows, given the halves of its ends.
    def across_all(low, high, exclusive)
      ((exclusive ? fraction : fraction_through_one) - 0.5) * (high - low) * 2.0 + (high + low) if high > low
    end

    def finite(number)
      number = Convert.to_float(number)
      Primitive.float_is_finite(number) ? number : raise(Errno::EDOM)
    end
  end
end
