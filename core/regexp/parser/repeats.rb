# autoload: Internal::RegexpParser
module Internal
  # Quantifiers. While it is being read, one is an Array of the least and most turns, and :greedy, :lazy or :possessive.
  class RegexpParser
    REPEAT_LIMIT = 100_000
    LONGEST_SPELLED_OUT = 100

    SIMPLE_REPEATS = {
      "?" => [0, 1, false], "*" => [0, UNBOUNDED, false], "+" => [1, UNBOUNDED, false],
      "??" => [0, 1, true], "*?" => [0, UNBOUNDED, true], "+?" => [1, UNBOUNDED, true]
    }

    # What CRuby makes of one simple repeat directly inside another, by the inner one and then the outer one.
    NESTED_REPEATS = {
      "?" => { "?" => "?", "*" => "*", "+" => "*", "??" => "??", "*?" => "*?" },
      "*" => { "?" => "*", "*" => "*", "+" => "*", "??" => "+ and ??", "*?" => "+ and ??", "+?" => "*" },
      "+" => { "?" => "*", "*" => "*", "+" => "+", "*?" => "+ and ??", "+?" => "+" },
      "??" => { "?" => "??", "*" => "*?", "+" => "*?", "??" => "??", "*?" => "*?", "+?" => "*?" },
      "*?" => { "?" => "*?", "*" => "*?", "+" => "*?", "??" => "*?", "*?" => "*?", "+?" => "*?" },
      "+?" => { "??" => "*?", "*?" => "*?", "+?" => "+?" }
    }

    private

    def quantifier
      return interval if peek == :"{"

      token = advance
      manner = accept(:"?") ? :lazy : accept(:+) ? :possessive : :greedy
      [token == :+ ? 1 : 0, token == :"?" ? 1 : UNBOUNDED, manner]
    end

    # A brace that starts no interval is an ordinary character.
    def interval
      start = @position
      @position += 1
      min = repeat_count
      is_range = accept(:",")
      max = is_range ? repeat_count : min
      return rewind(start) unless (min || max) && accept(:"}")

      fail!("upper is smaller than lower in repeat range") if min && max && max < min
      [min || 0, max || UNBOUNDED, is_range && accept(:"?") ? :lazy : :greedy]
    end

    def repeat_count
      count = number(10)
      count && count > REPEAT_LIMIT ? fail!("too big number for repeat range") : count
    end

    def repeat_last(items, (min, max, manner))
      fail!("target of repeat operator is not specified") if items.empty?
      body = @text && @text.codes.size > 1 ? Text.new([@text.codes.pop], @text.ignores_case) : items.pop
      @text = nil
      return items << body if min == 1 && max == 1

      repeat = Repeat.new(body, min, max, manner == :lazy)
      repeat = nested(body, repeat) if Primitive.kind_of?(body, Repeat)
      repeat = spelled_out(body, repeat) if min > 1 && Primitive.kind_of?(body, Text)
      items << (manner == :possessive ? Atomic.new(repeat) : repeat)
    end

    # CRuby reads `s{2,}` as `sss*`, which matters because "ss" is a case of "ß".
    def spelled_out(text, repeat)
      count = Bounds.clamp(LONGEST_SPELLED_OUT / text.codes.size, 1, repeat.min)
      first = Text.new(text.codes * count, text.ignores_case)
      return first if count == repeat.max

      max = repeat.max == UNBOUNDED ? UNBOUNDED : repeat.max - count
      Sequence.new([first, Repeat.new(text, repeat.min - count, max, repeat.is_lazy)])
    end

    def simple_name(repeat) = SIMPLE_REPEATS.key([repeat.min, repeat.max, repeat.is_lazy])

    def nested(inner, outer)
      inner_name = simple_name(inner)
      outer_name = simple_name(outer)
      return fewest_turns(outer) if !outer_name && (inner_name == "*" || inner_name == "+")

      result = (inner_name && NESTED_REPEATS[inner_name][outer_name]) || (return outer)
      if result == inner_name
        warn("regular expression has redundant nested repeat operator '#{inner_name}'")
      else
        warn("nested repeat operator '#{inner_name}' and '#{outer_name}' " \
             "was replaced with '#{result}' in regular expression")
      end
      result.split(" and ").inject(inner.body) { |body, name| Repeat.new(body, *SIMPLE_REPEATS[name]) }
    end

    # In `(?:a+){2,5}`, the turns after the second add nothing.
    def fewest_turns(repeat)
      return repeat if repeat.is_lazy || repeat.max == UNBOUNDED || repeat.max <= 1

      Repeat.new(repeat.body, repeat.min, repeat.min == 0 ? 1 : repeat.min, false)
    end
  end
end
