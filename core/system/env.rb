# autoload: ENV, Internal::Variables
module Internal
  # The process's environment variables.
  module Variables
    LOCALE = Encodings.index("locale")

    def self.text(value, role)
      string = Convert.to_str(value)
      unless Primitive.encoding_extends_ascii(Primitive.string_encoding(string))
        raise ArgumentError, "bad environment variable #{role}: ASCII incompatible encoding: #{string.encoding}"
      end
      raise ArgumentError, "bad environment variable #{role}: contains null byte" if Primitive.contains_nul(string)

      string
    end

    def self.name(value) = text(value, "name")
    def self.import(bytes) = Primitive.freeze(Paths.import(bytes, LOCALE))
    def self.pairs = Primitive.sys_environment.each { |pair| pair.map! { |bytes| import(bytes) } }

    def self.get(key)
      value = Primitive.sys_getenv(name(key))
      import(value) if value
    end

    def self.set(key, value)
      key = name(key)
      result = Primitive.sys_setenv(key, value.nil? ? nil : text(value, "value"))
      Posix.check(result, "setenv(#{key})") unless value.nil?
      value
    end

    def self.delete(key)
      key = name(key)
      value = get(key)
      set(key, nil) if value
      value
    end

    # Whether any was deleted.
    def self.delete_where = pairs.count { |key, value| yield(key, value) && delete(key) } > 0
  end
end

ENV = Object.new

class << ENV
  include Enumerable

  def [](key) = Variables.get(key)

  def store(key, value) = Variables.set(key, value)
  alias []= store

  def fetch(key, default = undefined)
    Warnings.warn("block supersedes default value argument") if block_given? && !Primitive.undefined?(default)
    name = Variables.name(key)
    value = Variables.get(name)
    return value if value
    return yield key if block_given?
    return default unless Primitive.undefined?(default)

    raise Errors.key("key not found: \"#{name}\"", self, key)
  end

  def delete(key) = Variables.delete(key) || (yield key if block_given?)

  def include?(key) = !Variables.get(key).nil?
  alias member? include?
  alias key? include?
  alias has_key? include?

  def value?(value)
    value = Convert.try_str(value)
    values.include?(value) if value
  end
  alias has_value? value?

  def assoc(key)
    key = Variables.name(key)
    value = Variables.get(key)
    [key, value] if value
  end

  def rassoc(value)
    value = Convert.try_str(value)
    Variables.pairs.rassoc(value) if value
  end

  def key(value) = Variables.pairs.rassoc(Convert.to_str(value))&.first
  def keys = Variables.pairs.map(&:first)
  def values = Variables.pairs.map(&:last)
  def values_at(*keys) = keys.map { |key| Variables.get(key) }
  def to_a = Variables.pairs
  def to_hash = Variables.pairs.to_h
  alias __table to_hash
  def to_h(&) = __table.to_h(&)
  def invert = __table.invert
  def except(*keys) = __table.except(*keys.map { |key| Variables.name(key) })
  def to_s = "ENV".dup.force_encoding(Encoding::US_ASCII)
  def inspect = "{#{Variables.pairs.map { |key, value| "#{key.inspect} => #{value.inspect}" }.join(", ")}}"
  def rehash = nil
  def empty? = size == 0

  def size = Primitive.sys_environment.size
  alias length size

  def slice(*keys)
    keys.each_with_object({}) do |key, found|
      value = Variables.get(key)
      found[key] = value if value
    end
  end

  def __enumerator(name) = Enumerators.sized(self, name) { size }

  def each_pair(&block)
    return __enumerator(:each_pair) unless block

    Variables.pairs.each { |pair| block.arity > 1 ? yield(pair[0], pair[1]) : yield(pair) }
    self
  end
  alias each each_pair

  def each_key(&block) = block ? keys.each(&block) && self : __enumerator(:each_key)
  def each_value(&block) = block ? values.each(&block) && self : __enumerator(:each_value)
  def reject(&block) = block ? __table.reject(&block) : __enumerator(:reject)

  def select(&block) = block ? __table.select(&block) : __enumerator(:select)
  alias filter select

  def reject!(&block) = block ? (self if Variables.delete_where(&block)) : __enumerator(:reject!)
  def delete_if(&block) = block ? reject!(&block) || self : __enumerator(:delete_if)
  def keep_if(&block) = block ? select!(&block) || self : __enumerator(:keep_if)

  def select!
    return __enumerator(:select!) unless block_given?

    self if Variables.delete_where { |key, value| !yield(key, value) }
  end
  alias filter! select!

  def clear
    Variables.delete_where { true }
    self
  end

  def shift
    pair = Variables.pairs.first
    Variables.delete(pair[0]) if pair
    pair
  end

  def update(*hashes)
    hashes.each do |hash|
      next if Primitive.same?(hash, self) && !block_given?

      Convert.to_hash(hash).each do |key, value|
        old = Variables.get(key) if block_given?
        Variables.set(key, old ? yield(key, old, value) : value)
      end
    end
    self
  end
  alias merge! update

  def replace(hash)
    stale = keys
    Convert.to_hash(hash).each do |key, value|
      key = Variables.name(key)
      Variables.set(key, value)
      stale.delete(key)
    end
    stale.each { |key| Variables.delete(key) }
    self
  end

  def freeze = raise(TypeError, "ENV cannot be frozen")
  def dup = raise(TypeError, "Cannot dup ENV, use ENV.to_h to get a copy of ENV as a hash")

  def clone(freeze: nil)
    raise TypeError, "Cannot freeze ENV" if Primitive.same?(freeze, true)
    raise ArgumentError, "unexpected value for freeze: #{Convert.class_name(freeze)}" if freeze

    raise TypeError, "Cannot clone ENV, use ENV.to_h to get a copy of ENV as a hash"
  end
end
