# autoload: Enumerator
class Enumerator
  def self.produce(initial = undefined, size: Float::INFINITY, &block)
    raise ArgumentError, "no block given" unless block

    enumerator = Enumerators.unsized(Primitive.allocate(Producer).__set_up(initial, block), :each)
    size = Convert.to_int(size) unless Primitive.nil?(size) || Primitive.float?(size) || Convert.responds?(size, :call)
    enumerator.__size = size
    enumerator
  end

  class Yielder
    def initialize(&block)
      raise Errors.local_jump("no block given", :noreason, nil) unless block

      @__block = block
      self
    end

    def yield(first = undefined, *rest, **keywords)
      return __block.call(**keywords) if Primitive.undefined?(first)

      rest.empty? && keywords.empty? ? __block.call(first) : __block.call(first, *rest, **keywords)
    end

    def <<(value)
      __block.call(value)
      self
    end

    def to_proc = method(:yield).to_proc

    def __block = @__block || raise(ArgumentError, "uninitialized yielder")
  end

  class Generator
    include Enumerable

    def initialize(body = undefined, &block)
      if Primitive.undefined?(body)
        body = block || raise(Errors.local_jump("no block given", :noreason, nil))
      else
        raise Errors.wrong_type(body, "Proc") unless Primitive.proc?(body)

        Items.warn_unused_block if block
      end
      @__body = body
      self
    end

    def initialize_copy(source)
      super
      @__body = source.__body unless Primitive.same?(self, source)
      self
    end

    def each(*arguments, **keywords, &block)
      __body.call(block ? Yielder.new(&block) : Yielder.new { raise Errors.no_block }, *arguments, **keywords)
    end

    def __body = @__body || raise(ArgumentError, "uninitialized generator")
  end

  class Producer
    def __set_up(initial, step)
      @__first = Primitive.undefined?(initial) ? [] : [initial]
      @__step = step
      self
    end

    def each
      raise ArgumentError, "uninitialized producer" unless @__step

      value = @__first.empty? ? @__step.call : @__first[0]
      while true
        yield value
        value = @__step.call(value)
      end
    rescue StopIteration
      value
    end
  end
end
