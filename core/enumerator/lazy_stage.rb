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

    def each(*arguments) = flow(arguments) { |item, _packed| yield item }
    def flow(arguments, &block) = __send__(@operation, arguments, &block)

    private

    def apply(item, packed) = packed ? @operand.call(*item) : @operand.call(item)

    def map(arguments) = @upstream.__flow(arguments) { |item, packed| yield apply(item, packed), false }
    def select(arguments) = @upstream.__flow(arguments) { |item, packed| yield item, packed if @operand.call(item) }
    def reject(arguments) = @upstream.__flow(arguments) { |item, packed| yield item, packed unless @operand.call(item) }

    def filter_map(arguments)
      @upstream.__flow(arguments) { |item, packed| (mapped = apply(item, packed)) && yield(mapped, false) }
    end

    def flat_map(arguments)
      @upstream.__flow(arguments) do |item, packed|
        mapped = apply(item, packed)
        if !Primitive.array?(mapped) && Convert.responds?(mapped, :force) && Convert.responds?(mapped, :each)
          mapped.each { |*values| yield Items.pack(values), values.size > 1 }
        elsif (array = Convert.try_ary(mapped))
          array.__each_element { |element| yield element, false }
        else
          yield mapped, false
        end
      end
    end

    def grep(arguments)
      pattern, wanted, block = @operand
      @upstream.__flow(arguments) do |item, packed|
        next unless Primitive.truthy?(pattern === item) == wanted

        block ? yield(block.call(item), false) : yield(item, packed)
      end
    end

    def zip(arguments)
      zipper = Zipper.new(@operand)
      @upstream.__flow(arguments) { |item, packed| yield zipper.tuple(item), packed && zipper.external? }
    end

    def take(arguments)
      remaining = @operand
      return if remaining == 0

      @upstream.__flow(arguments) do |item, packed|
        yield item, packed
        break if (remaining -= 1) == 0
      end
    end

    def take_while(arguments)
      @upstream.__flow(arguments) { |item, packed| apply(item, packed) ? yield(item, packed) : break }
    end

    def drop(arguments)
      remaining = @operand
      @upstream.__flow(arguments) { |item, packed| remaining > 0 ? remaining -= 1 : yield(item, packed) }
    end

    def drop_while(arguments)
      dropping = true
      @upstream.__flow(arguments) { |item, packed| yield item, packed unless dropping &&= apply(item, packed) }
    end

    def uniq(arguments)
      seen = {}
      @upstream.__flow(arguments) do |item, packed|
        count = seen.size
        seen[@operand ? @operand.call(item) : item] = true
        yield item, packed if seen.size > count
      end
    end

    def with_index(arguments)
      offset, block = @operand
      index = Convert.to_int(offset)
      @upstream.__flow(arguments) do |item, _packed|
        block&.call(item, index)
        block ? yield(item, false) : yield([item, index], true)
        index += 1
      end
    end
  end
end
