# autoload: Enumerator
module Internal
  # One operation of a lazy chain. Items pass from stage to stage with a flag that tells whether the item is several
  # values packed into one, since some blocks get those unpacked.
  class Stage
    def initialize(upstream, operation, operand)
      @upstream = upstream
      @operation = operation
      @operand = operand
    end

    # The source's `each` gets back each item as the last stage that saw it left it.
    def each(*arguments)
      flow(arguments) do |item, _packed|
        yield item
        item
      end
      nil
    end

    def flow(arguments, &block) = __send__(@operation, arguments, &block)

    private

    def apply(item, packed) = packed ? @operand.call(*item) : @operand.call(item)

    def map(arguments) = @upstream.__flow(arguments) { |item, packed| yield apply(item, packed), false }

    def select(arguments)
      @upstream.__flow(arguments) { |item, packed| @operand.call(item) ? yield(item, packed) : item }
    end

    def reject(arguments)
      @upstream.__flow(arguments) { |item, packed| @operand.call(item) ? item : yield(item, packed) }
    end

    def filter_map(arguments)
      @upstream.__flow(arguments) { |item, packed| (mapped = apply(item, packed)) ? yield(mapped, false) : item }
    end

    def flat_map(arguments)
      @upstream.__flow(arguments) do |item, packed|
        mapped = apply(item, packed)
        if !Primitive.array?(mapped) && Convert.responds?(mapped, :force) && Convert.responds?(mapped, :each)
          mapped.each { |*values| yield Items.pack(values), values.size > 1 }
        elsif (array = Convert.try_ary(mapped))
          array.__each_element { |element| yield element, false }
        else
          next yield mapped, false
        end
        item
      end
    end

    def grep(arguments)
      pattern, wanted, block = @operand
      holder = PatternTests.holder(pattern)
      @upstream.__flow(arguments) do |item, packed|
        next item unless PatternTests.match?(pattern, item, holder) == wanted

        block ? yield(block.call(item), false) : yield(item, packed)
      end
    end

    def zip(arguments)
      zipper = Zipper.new(@operand)
      @upstream.__flow(arguments) { |item, packed| yield zipper.tuple(item), packed }
    end

    def take(arguments)
      remaining = @operand
      return if remaining == 0

      @upstream.__flow(arguments) do |item, packed|
        result = yield item, packed
        (remaining -= 1) == 0 ? break : result
      end
    end

    def take_while(arguments)
      @upstream.__flow(arguments) { |item, packed| apply(item, packed) ? yield(item, packed) : break }
    end

    def drop(arguments)
      remaining = @operand
      @upstream.__flow(arguments) { |item, packed| (remaining -= 1) >= 0 ? item : yield(item, packed) }
    end

    def drop_while(arguments)
      dropping = true
      @upstream.__flow(arguments) { |item, packed| (dropping &&= apply(item, packed)) ? item : yield(item, packed) }
    end

    def uniq(arguments)
      seen = {}
      @upstream.__flow(arguments) do |item, packed|
        count = seen.size
        seen[@operand ? @operand.call(item) : item] = true
        seen.size > count ? yield(item, packed) : item
      end
    end

    def with_index(arguments)
      index, block = @operand
      @upstream.__flow(arguments) do |item, _packed|
        block&.call(item, index)
        pair = [item, index] unless block
        index = Convert.to_long(index) + 1
        block ? yield(item, false) : yield(pair, true)
      end
    end
  end
end
