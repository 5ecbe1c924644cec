# autoload: ENV, Internal::EnvVariables
module Internal
  # The process's environment variables.
  module EnvVariables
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

  def [](key) = EnvVariables.get(key)

  def store(key, value) = EnvVariables.set(key, value)
  alias []= store

  def fetch(key, default = undefined)
    Warnings.warn("block supersedes default value argument") if block_given? && !Primitive.undefined?(default)
    name = EnvVariables.name(key)
    value = EnvVariables.get(name)
    return value if value
    return yield key if block_given?
    return default unless Primitive.undefined?(default)

    raise Errors.key("key not found: \"#{name}\"", self, key)
  end

  def delete(key) = EnvVariables.delete(key) || (yield key if block_given?)

  def include?(key) = !EnvVariables.get(key).nil?
  alias member? include?
  alias key? include?
  alias has_key? include?

  def value?(value)
    value = Convert.try_str(value)
    values.include?(value) if value
  end
  alias has_value? value?

  def assoc(key)
    key = EnvVariables.name(key)
    value = EnvVariables.get(key)
    [key, value] if value
  end

  def rassoc(value)
    value = Convert.try_str(value)
    EnvVariables.pairs.rassoc(value) if value
  end

  def key(value) = EnvVariables.pairs.rassoc(Convert.to_str(value))&.first
  def keys = EnvVariables.pairs.map(&:first)
  def values = EnvVariables.pairs.map(&:last)
  def values_at(*keys) = keys.map { |key| EnvVariables.get(key) }
  def to_a = EnvVariables.pairs
  def to_hash = EnvVariables.pairs.to_h
  alias __table to_hash
  def to_h(&) = __table.to_h(&)
  def invert = __table.invert
  def except(*keys) = __table.except(*keys.map { |key| EnvVariables.name(key) })
  def to_s = "ENV".dup.force_encoding(Encoding::US_ASCII)
  def inspect = "{#{EnvVariables.pairs.map { |key, value| "#{key.inspect} => #{value.inspect}" }.join(", ")}}"
  def rehash = nil
  def empty? = size == 0

  def size = Primitive.sys_environment.size
  alias length size

  def slice(*keys)
    keys.each_with_object({}) do |key, found|
      value = EnvVariables.get(key)
      found[key] = value if value
    end
  end

  def __enumerator(name) = Enumerators.sized(self, name) { size }

  def each_pair(&block)
    return __enumerator(:each_pair) unless block

    EnvVariables.pairs.each { |pair| block.arity > 1 ? yield(pair[0], pair[1]) : yield(pair) }
    self
  end
  alias each each_pair

  def each_key(&block) = block ? keys.each(&block) && self : __enumerator(:each_key)
  def each_value(&block) = block ? values.each(&block) && self : __enumerator(:each_value)
  def reject(&block) = block ? __table.reject(&block) : __enumerator(:reject)

  def select(&block) = block ? __table.select(&block) : __enumerator(:select)
  alias filter select

  def reject!(&block) = block ? (self if EnvVariables.delete_where(&block)) : __enumerator(:reject!)
  def delete_if(&block) = block ? reject!(&block) || self : __enumerator(:delete_if)
  def keep_if(&block) = block ? select!(&block) || self : __enumerator(:keep_if)

  def select!
    return __enumerator(:select!) unless block_given?

    self if EnvVariables.delete_where { |key, value| !yield(key, value) }
  end
  alias filter! select!

  def clear
    EnvVariables.delete_where { true }
    self
  end

  def shift
    pair = EnvVariables.pairs.first
    EnvVariables.delete(pair[0]) if pair
    pair
  end

  def update(*hashes)
    hashes.each do |hash|
      next if Primitive.same?(hash, self) && !block_given?

      Convert.to_hash(hash).each do |key, value|
        old = EnvVariables.get(key) if block_given?
        EnvVariables.set(key, old ? yield(key, old, value) : value)
      end
    end
    self
  end
  alias merge! update

  def replace(hash)
    stale = keys
    Convert.to_hash(hash).each do |key, value|
      key = EnvVariables.name(key)
      EnvVariables.set(key, value)
      stale.delete(key)
    end
    stale.each { |key| EnvVariables.delete(key) }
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
