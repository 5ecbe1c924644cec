module Kernel
  def rand(limit = nil)
    return Randoms.fraction(Randoms::DEFAULT) if limit.nil?

    if Primitive.fixnum?(limit)
      return Primitive.twister_up_to(Randoms::DEFAULT, limit - 1) if limit > 0

      return Primitive.unexpected(Randoms.below_magnitude(limit))
    end
    return Randoms.in_range(Randoms::DEFAULT, limit) if Primitive.kind_of?(limit, Range) || RandomDraws.range?(limit)

    Randoms.below_magnitude(Convert.to_int(limit))
  end

  def srand(seed = undefined) = Randoms.reseed(seed)

  module_function :rand, :srand
end

module Internal
  # The common draws, straight from a Mersenne Twister.
  module Randoms
    DEFAULT = Primitive.twister_new

    def self.fraction(twister)
      Primitive.fraction_from_words(Primitive.twister_word(twister), Primitive.twister_word(twister))
    end

    def self.below_magnitude(limit) = limit == 0 ? fraction(DEFAULT) : RandomDraws.new(DEFAULT).up_to(limit.abs - 1)

    # Random#rand
    def self.draw(twister, limit)
      return fraction(twister) if Primitive.undefined?(limit)
      return Primitive.twister_up_to(twister, limit - 1) if Primitive.fixnum?(limit) && limit > 0
      return fraction(twister) * limit if Primitive.float?(limit) && limit > 0.0 && limit <= Float::MAX
      return in_range(twister, limit) || raise(invalid(limit)) if Primitive.kind_of?(limit, Range)

      (limit.nil? ? nil : RandomDraws.new(twister).below(limit)) || raise(invalid(limit))
    end

    def self.in_range(twister, range)
      if Primitive.kind_of?(range, Range) && Primitive.fixnum?(range.__begin) && Primitive.fixnum?(range.__end)
        width = range.__end - range.__begin - (range.__exclusive ? 1 : 0)
        return range.__begin + Primitive.twister_up_to(twister, width) if Primitive.fixnum?(width) && width >= 0

        return Primitive.unexpected(RandomDraws.new(twister).in_range(range))
      end
      RandomDraws.new(twister).in_range(range)
    end

    # From 0 to `limit`, for the methods that take `random:`.
    def self.index(generator, limit)
      twister = twister_of(generator)
      return Primitive.twister_up_to(twister, limit) if twister

      index = Convert.to_int(generator.rand(limit + 1))
      raise RangeError, "random number too #{index < 0 ? "small" : "big"} #{index}" if index < 0 || index > limit

      index
    end

    # nil for a generator of another kind.
    def self.twister_of(generator)
      return DEFAULT if Primitive.same?(generator, Random)

      generator.__twister if Primitive.kind_of?(generator, Random)
    end

    def self.seed(value) = Primitive.undefined?(value) ? Primitive.entropy_seed : Convert.to_int(value)

    def self.reseed(value)
      value = seed(value)
      previous = Primitive.twister_seed(DEFAULT)
      Primitive.twister_set_seed(DEFAULT, value)
      previous
    end

    # A child process must not repeat its parent's numbers.
    def self.after_fork = Primitive.twister_forget_seed(DEFAULT)

    def self.byte_count(value)
      count = Convert.to_long(Convert.to_int(value))
      raise ArgumentError, "negative string size (or size too big)" if count < 0
      raise Errors.no_memory unless Primitive.heap_can_allocate(count)

      count
    end

    def self.invalid(limit) = ArgumentError.new("invalid argument - #{limit}")
  end
end
