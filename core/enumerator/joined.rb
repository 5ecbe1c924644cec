# autoload: Enumerator
# Enumerators made of several sequences.
class Enumerator
  def self.product(*sources, **keywords, &block)
    product = Product.new(*sources, **keywords)
    return product unless block

    product.each(&block)
    nil
  end

  class Chain < Enumerator
    undef_method :next, :next_values, :peek, :peek_values, :feed

    def initialize(*parts)
      @__parts = parts
      @__reached = -1
      self
    end

    def each(*arguments, &block)
      return Enumerators.sized(self, :each, *arguments) { size } unless block

      __parts.each_index do |index|
        Primitive.ivar_set(self, :@__reached, index)
        @__parts[index].__send__(:each, *arguments, &block)
      end
      self
    end

    def size
      total = 0
      __parts.__each_element do |part|
        size = Items.size(part)
        return size unless Primitive.integer?(size)

        total += size
      end
      total
    end

    def rewind
      __check_initialized
      while @__reached >= 0
        Convert.check_call(@__parts[@__reached], :rewind)
        Primitive.ivar_set(self, :@__reached, @__reached - 1)
      end
      self
    end

    def __parts = @__parts || raise(ArgumentError, "uninitialized chain")
    def __check_initialized = __parts
    def __initialized? = !@__parts.nil?
    def __describe = Convert.inspect(@__parts)
  end

  class Product < Enumerator
    undef_method :next, :next_values, :peek, :peek_values, :feed

    def initialize(*factors, **keywords)
      raise Errors.unknown_keywords(keywords.keys) unless keywords.empty?

      @__factors = factors
      self
    end

    def initialize_copy(source) = super

    def each(&block)
      return __enumerator(:each) unless block

      __each_tuple([], &block)
      self
    end

    def size
      sizes = __factors.map { |factor| Items.size(factor) }
      return 0 if sizes.any? { |size| Primitive.same?(size, 0) }

      sizes.inject(1) do |total, size|
        return size if Primitive.same?(size, Float::INFINITY)
        return unless Primitive.integer?(size)

        total * size
      end
    end

    def rewind
      __factors.__each_element { |factor| Convert.check_call(factor, :rewind) }
      self
    end

    def __each_tuple(prefix, &block)
      return yield prefix if prefix.size == __factors.size

      @__factors[prefix.size].each_entry { |item| __each_tuple([*prefix, item], &block) }
    end

    def __factors = @__factors || raise(ArgumentError, "uninitialized product")
    def __check_initialized = __factors
    def __initialized? = !@__factors.nil?
    def __describe = Convert.inspect(@__factors)
  end
end
