class Hash
  def size = Primitive.hash_size(self)
  alias length size

  def empty? = Primitive.hash_size(self) == 0

  def [](key)
    value = Primitive.hash_lookup(self, key)
    Primitive.undefined?(value) ? default(key) : value
  end
  alias __get []

  def []=(key, value)
    Primitive.check_frozen(self)
    Primitive.hash_store(self, key, value)
  end
  alias store []=
  alias __store []=

  # For a table that only its keys matter in. It keeps a String itself, where a store would intern a copy.
  def __note(key) = Primitive.hash_try_count(self, key) || Primitive.hash_store(self, key, true)

  def key?(key) = !Primitive.undefined?(Primitive.hash_lookup(self, key))
  alias has_key? key?
  alias include? key?
  alias member? key?

  def fetch(key, default = undefined)
    Warnings.warn("block supersedes default value argument") if block_given? && !Primitive.undefined?(default)
    value = Primitive.hash_lookup(self, key)
    return value unless Primitive.undefined?(value)
    return yield key if block_given?
    raise Hashes.missing_key(self, key) if Primitive.undefined?(default)

    default
  end
  alias __fetch fetch

  def fetch_values(*keys, &block) = keys.map { |key| __fetch(key, &block) }
  def values_at(*keys) = keys.map { |key| __get(key) }
  def dig(key, *rest) = Items.dig(__get(key), rest)

  def value?(wanted)
    __each_entry { |_key, value| return true if Compare.equal?(value, wanted) }
    false
  end
  alias has_value? value?

  def key(wanted)
    __each_entry { |key, value| return key if Compare.equal?(value, wanted) }
    nil
  end

  def assoc(wanted)
    is_exact = !Primitive.heap?(wanted) || Primitive.hash_is_by_identity(self)
    found = is_exact ? Primitive.hash_lookup(self, wanted) : undefined
    return [wanted, found] unless Primitive.undefined?(found)

    __each_entry { |key, value| return [key, value] if Compare.equal?(wanted, key) }
    nil
  end

  def rassoc(wanted)
    __each_entry { |key, value| return [key, value] if Compare.equal?(wanted, value) }
    nil
  end

  def delete(key)
    Primitive.check_frozen(self)
    value = Primitive.hash_delete(self, key)
    return value unless Primitive.undefined?(value)

    yield key if block_given?
  end

  def shift
    Primitive.check_frozen(self)
    return if Primitive.hash_size(self) == 0

    position = Primitive.hash_first(self)
    pair = [Primitive.hash_key_at(self, position), Primitive.hash_value_at(self, position)]
    Primitive.hash_delete_at(self, position)
    pair
  end

  def clear
    Primitive.check_frozen(self)
    Primitive.hash_clear(self)
    self
  end
end

module Internal
  module Hashes
    def self.missing_key(hash, key)
      text = begin
        Convert.inspect(key)
      rescue StandardError
        Convert.any_to_s(key)
      end
      Errors.key("key not found: #{text.length > 65 ? "#{text[0, 62]}..." : text}", hash, key)
    end
  end
end
