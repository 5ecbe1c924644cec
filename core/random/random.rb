class Random < Class.new
  # CRuby's superclass for generators that are written in C.
  Base = superclass

  module Formatter
    def random_number(limit = nil)
      draws = RandomDraws.from(self)
      return draws.fraction if limit.nil?
      raise Randoms.invalid(limit) unless Primitive.kind_of?(limit, Numeric) || RandomDraws.range?(limit)

      draws.below(limit) || draws.fraction
    end

    def rand(limit = undefined)
      draws = RandomDraws.from(self)
      return draws.fraction if Primitive.undefined?(limit)

      (limit.nil? ? nil : draws.below(limit)) || raise(Randoms.invalid(limit))
    end
  end

  class Base
    include Formatter
    extend Formatter

    def initialize(*) = raise(TypeError, "allocator undefined for #{Convert.class_name(self)}")
  end

  def self.rand(limit = undefined) = Randoms.draw(Randoms::DEFAULT, limit)
  def self.srand(seed = undefined) = Randoms.reseed(seed)
  def self.seed = Primitive.twister_seed(Randoms::DEFAULT)
  def self.bytes(count) = Primitive.twister_bytes(Randoms::DEFAULT, Randoms.byte_count(count))
  def self.new_seed = Primitive.entropy_seed
  def self.urandom(count) = Primitive.entropy_bytes(Randoms.byte_count(count))

  def initialize(seed = undefined)
    Primitive.check_frozen(self)
    Primitive.twister_set_seed(__twister, Randoms.seed(seed))
  end

  def initialize_copy(original)
    super
    __restore(*original.__contents)
  end

  def rand(limit = undefined) = Randoms.draw(__twister, limit)
  def seed = Primitive.twister_seed(__twister)
  def bytes(count) = Primitive.twister_bytes(__twister, Randoms.byte_count(count))

  def ==(other) = Primitive.same?(Primitive.class_of(self), Primitive.class_of(other)) && __contents == other.__contents

  def __twister = @__twister ||= Primitive.twister_new

  # Marshal's count of the words left is one more than there are.
  def __contents
    [Primitive.twister_state(__twister), Primitive.twister_left(__twister) + 1, Primitive.twister_seed(__twister)]
  end

  def __restore(state, left = 1, seed = 0)
    left = Convert.to_long(left)
    raise ArgumentError, "wrong value" if left < 1 || left > 624

    @__twister = Primitive.twister_new
    Primitive.twister_restore(@__twister, Convert.to_int(state), left - 1, Convert.to_int(seed))
    self
  end

  private

  def state = __contents[0]
  def left = __contents[1]
  def marshal_dump = __contents

  def marshal_load(contents)
    Primitive.check_frozen(self)
    raise Errors.wrong_type(contents, "Array") unless Primitive.array?(contents)
    raise ArgumentError, "wrong dump data" if contents.size < 1 || contents.size > 3

    __restore(*contents)
  end
end
