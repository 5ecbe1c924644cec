class Hash
  include Enumerable

  def self.[](*arguments)
    hash = Primitive.allocate(self)
    if arguments.size == 1 && (source = Convert.try_hash(arguments[0]))
      source.__each_entry { |key, value| hash.__store(key, value) }
    elsif arguments.size == 1 && (pairs = Convert.try_ary(arguments[0]))
      pairs.each_index { |index| Hashes.store_listed_pair(hash, Primitive.array_at(pairs, index), index) }
    else
      raise ArgumentError, "odd number of arguments for Hash" if arguments.size.odd?

      hash.__store(Primitive.array_shift(arguments), Primitive.array_shift(arguments)) until arguments.empty?
    end
    hash
  end

  def self.try_convert(value) = Convert.try_hash(value)
  def self.ruby2_keywords_hash?(hash) = Primitive.hash_is_ruby2_keywords(Hashes.checked(hash))

  def self.ruby2_keywords_hash(hash)
    copy = Hashes.checked(hash).__duplicate
    Primitive.ivar_names(hash).__each_element { |name| Primitive.ivar_set(copy, name, Primitive.ivar_get(hash, name)) }
    Primitive.hash_mark_ruby2_keywords(copy)
    copy
  end

  def initialize(default = undefined, capacity: 0, &block)
    Primitive.check_frozen(self)
    Convert.to_c_int(capacity)
    if block_given?
      raise Errors.arity(1, 0, 0) unless Primitive.undefined?(default)

      __set_default_proc(block)
    else
      Primitive.hash_set_default(self, Primitive.undefined?(default) ? nil : default)
    end
    self
  end

  def replace(other)
    Primitive.check_frozen(self)
    other = Convert.to_hash(other)
    return self if Primitive.same?(self, other)
    raise "can't replace hash during iteration" if Primitive.hash_is_iterated(self)

    __become(other)
  end
  alias initialize_copy replace
  private :initialize_copy

  def __become(other)
    Primitive.hash_replace(self, other)
    __take_default(other)
  end

  def __take_default(other)
    block = Primitive.hash_default_proc(other)
    Primitive.hash_set_default(self, Primitive.hash_default(other))
    Primitive.hash_set_default_proc(self, block) if block
    self
  end

  # Of the same class and with the same default, but without instance variables.
  def __duplicate
    klass = Primitive.class_of(self)
    return Primitive.allocate(klass).__become(self) unless Primitive.same?(klass, Hash)

    Primitive.hash_copy(self).__take_default(self)
  end

  # An empty, plain Hash that compares keys as this one does.
  def __blank
    hash = {}
    Primitive.hash_compare_by_identity(hash) if Primitive.hash_is_by_identity(self)
    hash
  end

  def to_hash = self
  def deconstruct_keys(_keys) = self
  def freeze = Primitive.freeze(self)

  def to_h
    return Primitive.same?(Primitive.class_of(self), Hash) ? self : {}.__become(self) unless block_given?

    result = {}
    __each_entry { |key, value| Items.store_pair(result, yield(key, value)) }
    result
  end

  def to_proc
    hash = self # `instance_exec` may change `self`.
    ->(key) { hash.__get(key) }
  end

  def default(key = undefined)
    block = Primitive.hash_default_proc(self)
    return Primitive.hash_default(self) unless block

    block.call(self, key) unless Primitive.undefined?(key)
  end

  def default=(value)
    Primitive.check_frozen(self)
    Primitive.hash_set_default(self, value)
    value
  end

  def default_proc = Primitive.hash_default_proc(self)

  def default_proc=(value)
    Primitive.check_frozen(self)
    if Primitive.nil?(value)
      Primitive.hash_set_default(self, nil)
    else
      block = Convert.try_convert(value, Proc, :to_proc)
      raise TypeError, "wrong default_proc type #{Convert.class_name(value)} (expected Proc)" unless block

      __set_default_proc(block)
    end
    block
  end

  def __set_default_proc(block)
    if Primitive.strict_block?(block) && (arity = block.arity) != 2 && (arity >= 0 || arity < -3)
      raise TypeError, "default_proc takes two arguments (2 for #{arity < 0 ? -arity - 1 : arity})"
    end

    Primitive.hash_set_default_proc(self, block)
  end

  def compare_by_identity? = Primitive.hash_is_by_identity(self)

  def compare_by_identity
    return self if Primitive.hash_is_by_identity(self)

    Primitive.check_frozen(self)
    raise "compare_by_identity during iteration" if Primitive.hash_is_iterated(self)

    Primitive.hash_compare_by_identity(self)
    self
  end

  def rehash
    raise "rehash during iteration" if Primitive.hash_is_iterated(self)

    Primitive.check_frozen(self)
    fresh = __blank
    __each_entry { |key, value| fresh[key] = value }
    Primitive.hash_replace(self, fresh)
    self
  end
end

module Kernel
  def Hash(value)
    return {} if Primitive.nil?(value)

    hash = Convert.try_hash(value)
    return hash if hash
    return {} if Primitive.array?(value) && Primitive.array_is_empty(value)

    raise TypeError, "can't convert #{Convert.class_name(value)} into Hash"
  end
  module_function :Hash
end

module Internal
  module Hashes
    def self.checked(value) = Primitive.hash?(value) ? value : raise(Errors.wrong_type(value, "Hash"))

    def self.store_listed_pair(hash, item, index)
      pair = Convert.try_ary(item)
      raise ArgumentError, "wrong element type #{Convert.describe(item)} at #{index} (expected array)" unless pair

      length = Primitive.array_length(pair)
      raise ArgumentError, "invalid number of elements (#{length} for 1..2)" unless length == 1 || length == 2

      hash.__store(Primitive.array_get(pair, 0), Primitive.array_at(pair, 1))
    end
  end
end
