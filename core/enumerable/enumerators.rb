module Kernel
  def to_enum(name = :each, *arguments, **keywords, &size)
    enumerator = Enumerators.create(self, Convert.to_sym(name), arguments, keywords.empty? ? nil : keywords, nil)
    enumerator.__size = size
    enumerator
  end
  alias enum_for to_enum
end

module Internal
  # What an iterator returns when it is called without a block.
  module Enumerators
    # The block computes the size, when that is asked for.
    def self.sized(receiver, name, *arguments, &size) = create(receiver, name, arguments, nil, size)

    def self.unsized(receiver, name, *arguments, **keywords)
      create(receiver, name, arguments, keywords.empty? ? nil : keywords, nil)
    end

    # With one argument, unless that is `undefined`.
    def self.optional(receiver, name, argument, &size)
      create(receiver, name, Primitive.undefined?(argument) ? [] : [argument], nil, size)
    end

    def self.create(receiver, name, arguments, keywords, size)
      return receiver.__lazy_call(name, arguments, keywords, size) if Primitive.kind_of?(receiver, Enumerator::Lazy)

      Primitive.allocate(Enumerator).__set_up(receiver, name, arguments, keywords, size)
    end

    def self.arithmetic(receiver, name, arguments, keywords, first, last, step, exclusive)
      sequence = Primitive.allocate(Enumerator::ArithmeticSequence).__set_up(receiver, name, arguments, keywords, nil)
      sequence.__set_bounds(first, last, step, exclusive)
    end

    def self.chain(parts)
      chain = Enumerator::Chain.new(*parts)
      parts.any? { |part| Primitive.kind_of?(part, Enumerator::Lazy) } ? chain.lazy : chain
    end

    def self.required(block) = block || raise(ArgumentError, "tried to create Proc object without a block")
  end
end
