# autoload: Enumerator
class Enumerator
  # Each lazy operation makes a new Lazy, which runs a `Stage` over the one before it.
  class Lazy < Enumerator
    def self.__over(source)
      Primitive.allocate(self).__set_up(source, :each, [], nil, -> { Items.size(source) }).__label(source, nil, nil)
    end

    def initialize(source, size = nil, &block)
      raise ArgumentError, "tried to call lazy new without a block" unless block

      generator = Generator.new do |output, *arguments|
        source.each(*arguments) do |*values|
          block.call(output, *values)
          nil
        end
        nil
      end
      __set_up(generator, :each, [], nil, nil).__label(source, :each, [])
      @__size = size
      self
    end

    # What `inspect` shows.
    def __label(source, name, arguments)
      @__shown = [source, name, arguments]
      self
    end

    def __describe
      return super unless @__shown

      source, name, arguments = @__shown
      name ? "#{Convert.inspect(source)}:#{__describe_call(name, arguments, nil)}" : Convert.inspect(source)
    end

    def __lazy_call(name, arguments, keywords, measure)
      name = :"_enumerable_#{name}" if Primitive.method_find(Lazy, :"_enumerable_#{name}")
      Primitive.allocate(Lazy).__set_up(self, name, arguments, keywords, measure)
    end

    # The block turns this one's size into the new one's. Without it that is unknown.
    def __then(name, shown_arguments, stage, operand)
      measure = (-> { yield size } if block_given?)
      step = Stage.new(self, stage, operand)
      Primitive.allocate(Lazy).__set_up(step, :each, [], nil, measure).__label(self, name, shown_arguments)
    end

    def __with_block(name, block, stage = name, &measure)
      raise ArgumentError, "tried to call lazy #{name} without a block" unless block

      __then(name, [], stage, block, &measure)
    end

    # Yields each item, and whether it is several values packed into one.
    def __flow(arguments, &block)
      return @__receiver.flow(@__arguments + arguments, &block) if Primitive.kind_of?(@__receiver, Stage)

      if arguments.empty? && __plain_each?
        each { |item| yield item, false }
      else
        each(*arguments) { |*values| yield Items.pack(values), values.size > 1 }
      end
    end

    def __plain_each?
      return super unless @__name == :each && @__arguments.empty? && Primitive.has_core_method(self, :each)

      source = @__receiver
      Primitive.kind_of?(source, Stage) || (Primitive.kind_of?(source, Enumerable) && source.__plain_each?)
    end

    # `to_enum(:map)` means the eager method.
    %i[
      map collect flat_map collect_concat select find_all filter filter_map reject grep grep_v zip take take_while drop
      drop_while uniq with_index
    ].__each_element { |name| private alias_method(:"_enumerable_#{name}", name) }

    alias force to_a

    def lazy = self
    def eager = Primitive.allocate(Enumerator).__set_up(self, :each, [], nil, -> { size })

    def to_enum(name = :each, *arguments, **keywords, &size) = super
    alias enum_for to_enum

    def map(&block) = __with_block(:map, block) { |size| size }
    def collect(&block) = __with_block(:collect, block, :map) { |size| size }
    Primitive.mark_as_same_method(self, :collect, :map)

    def flat_map(&block) = __with_block(:flat_map, block)
    def collect_concat(&block) = __with_block(:collect_concat, block, :flat_map)
    Primitive.mark_as_same_method(self, :collect_concat, :flat_map)

    def select(&block) = __with_block(:select, block)
    def filter(&block) = __with_block(:filter, block, :select)
    Primitive.mark_as_same_method(self, :filter, :select)
    def find_all(&block) = __with_block(:find_all, block, :select)
    Primitive.mark_as_same_method(self, :find_all, :select)

    def reject(&block) = __with_block(:reject, block)
    def filter_map(&block) = __with_block(:filter_map, block)
    def take_while(&block) = __with_block(:take_while, block)
    def drop_while(&block) = __with_block(:drop_while, block)
    def uniq(&block) = __then(:uniq, [], :uniq, block)
    def compact = __then(:compact, [], :reject, ->(item) { Primitive.nil?(item) })
    def grep(pattern, &block) = __then(:grep, [pattern], :grep, [pattern, true, block])
    def grep_v(pattern, &block) = __then(:grep_v, [pattern], :grep, [pattern, false, block])

    def zip(*others)
      return super if block_given?

      __then(:zip, others, :zip, Zipper.arrays(others) || others) { |size| size }
    end

    def take(count)
      limit = Items.count_to("take", count)
      __then(:take, [count], :take, limit) { |size| size && (size < limit ? size : limit) }
    end

    def drop(count)
      limit = Items.count_to("drop", count)
      __then(:drop, [count], :drop, limit) { |size| size && (size < limit ? 0 : size - limit) }
    end

    def with_index(offset = 0, &block)
      offset = 0 if Primitive.nil?(offset)
      __then(:with_index, [offset], :with_index, [offset, block]) { |size| size }
    end

    def chunk(*arguments, &block) = super.lazy
    def chunk_while(*arguments, &block) = super.lazy
    def slice_when(*arguments, &block) = super.lazy
    def slice_before(*pattern, &block) = super.lazy
    def slice_after(*pattern, &block) = super.lazy
  end
end
