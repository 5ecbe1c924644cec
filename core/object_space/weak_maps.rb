# autoload: ObjectSpace
module ObjectSpace
  # Keys are compared by identity, and an entry lasts while both its key and its value do.
  class WeakMap
    include Enumerable

    def [](key)
      pair = __pair(key)
      pair && pair[1]
    end

    def []=(key, value)
      __prune if __entries.size > (@__limit || 16)
      __entries[Primitive.identity_of(key)] = [Primitive.weak_new(key, 0), Primitive.weak_new(value, 0)]
      value
    end

    def include?(key) = !__pair(key).nil?
    alias member? include?
    alias key? include?

    def delete(key)
      pair = __pair(key) or return (yield key if block_given?)
      __entries.delete(Primitive.identity_of(key))
      pair[1]
    end

    def keys = __pairs.map { |key, _value| key }
    def values = __pairs.map { |_key, value| value }

    def size
      __prune unless @__pruned_at == Primitive.collection_count
      __entries.size
    end
    alias length size

    def each
      __pairs.each { |key, value| yield key, value }
      self
    end
    alias each_pair each

    def each_key
      __pairs.each { |key, _value| yield key }
      self
    end

    def each_value
      __pairs.each { |_key, value| yield value }
      self
    end

    def inspect
      pairs = __pairs.map { |key, value| "#{__describe(key)} => #{__describe(value)}" }
      "#<#{Convert.class_name(self)}:#{Convert.address(self)}#{": #{pairs.join(", ")}" unless pairs.empty?}>"
    end

    def initialize_copy(_)
      @__entries = nil
      super
    end

    def __describe(object) = Copying.special?(object) ? Convert.inspect(object) : Convert.any_to_s(object)
    def __entries = @__entries ||= {}
    def __pair(key) = __resolve(__entries[Primitive.identity_of(key)])
    def __pairs = __entries.values.filter_map { |entry| __resolve(entry) }

    def __resolve(entry)
      return unless entry

      key = Primitive.weak_get(entry[0])
      value = Primitive.weak_get(entry[1])
      [key, value] unless Primitive.undefined?(key) || Primitive.undefined?(value)
    end

    def __prune
      @__pruned_at = Primitive.collection_count
      __entries.select! { |_identity, entry| __resolve(entry) }
      @__limit = 2 * __entries.size + 16
    end
  end

  # Keys are compared with `eql?`, and an entry lasts while its key does.
  class WeakKeyMap
    def [](key) = __entry(key)&.at(1)
    def key?(key) = !__entry(key).nil?

    def getkey(key)
      found = __entry(key) or return
      original = Primitive.weak_get(found[0])
      original unless Primitive.undefined?(original)
    end

    def []=(key, value)
      raise ArgumentError, "WeakKeyMap keys must be garbage collectable" if Copying.special?(key)

      __prune if __buckets.size > (@__limit || 16)
      entry = __entry(key) || ((__buckets[Primitive.hash_code(key)] ||= []) << [Primitive.weak_new(key, 0), nil])[-1]
      entry[1] = value
    end

    def delete(key)
      entry = __entry(key) or return (yield key if block_given?)
      __buckets[Primitive.hash_code(key)].reject! { |other| Primitive.same?(other, entry) }
      entry[1]
    end

    def clear
      __buckets.clear
      self
    end

    def inspect
      __prune
      "#<#{Convert.class_name(self)}:#{Convert.address(self)} size=#{__buckets.sum { |_code, bucket| bucket.size }}>"
    end

    def initialize_copy(_)
      @__buckets = nil
      super
    end

    def __buckets = @__buckets ||= {}

    def __entry(key)
      __buckets[Primitive.hash_code(key)]&.find do |entry|
        known = Primitive.weak_get(entry[0])
        !Primitive.undefined?(known) && Compare.same_key?(key, known)
      end
    end

    def __prune
      __buckets.delete_if do |_code, bucket|
        bucket.delete_if { |entry| Primitive.undefined?(Primitive.weak_get(entry[0])) }.empty?
      end
      @__limit = 2 * __buckets.size + 16
    end
  end
end
