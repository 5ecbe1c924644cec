# autoload: Internal::FrontEnd
# Python's built-ins for the translated front end. Nothing here calls a method that users can redefine.

module Internal
  module FrontEnd
    def self.prism_serialize_parse(text, options) = Primitive.prism_serialize_parse(text, options)

    # The bases of the translated classes.
    class Record < BasicObject; end
    class Error < Exception; end
    Primitive.define_builtin(Primitive.singleton_class(Record), :new, :new)
    Primitive.define_builtin(Primitive.singleton_class(Error), :new, :new)

    module Python
      PUBLIC = 0

      # Each list has a method's name and its variable's in turn.
      def self.define_accessors(owner, readers, writers)
        while (variable = Primitive.array_pop(readers))
          name = Primitive.array_pop(readers)
          Primitive.method_store(owner, name, Primitive.method_new_reader(owner, name, variable, PUBLIC))
        end
        while (variable = Primitive.array_pop(writers))
          name = Primitive.array_pop(writers)
          Primitive.method_store(owner, name, Primitive.method_new_writer(owner, name, variable, PUBLIC))
        end
      end

      def self.fail(place) = raise("an assertion failed in the compiler, at #{place}")

      def self.int(value) = Primitive.same?(value, true) ? 1 : value || 0
      def self.min(a, b) = b < a ? b : a
      def self.max(a, b) = b > a ? b : a
      def self.length(value) = Primitive.string?(value) ? value.bytesize : value.size
      def self.at(value, index) = Primitive.string?(value) ? Primitive.string_byte_at(value, index) : value[index]

      def self.same?(a, b)
        return Primitive.same_scalar?(a, b) unless Primitive.array?(a) && Primitive.array?(b)
        return false if a.size != b.size

        index = 0
        index += 1 while index < a.size && same?(a[index], b[index])
        index == a.size
      end

      def self.add(a, b)
        return "#{a}#{b}" if Primitive.string?(a)

        Primitive.array?(a) ? extend_list(slice(a, 0, nil), b) : a + b
      end

      def self.slice(value, start, stop)
        size = length(value)
        start = max(start + size, 0) if start < 0
        stop = stop.nil? || stop > size ? size : stop < 0 ? stop + size : stop
        start = stop = 0 if start > stop
        return Primitive.string_byteslice(value, start, stop - start) if Primitive.string?(value)

        Primitive.array_slice(value, start, stop - start)
      end

      def self.repeat(value, count)
        return Primitive.bytes_from_list(repeat(elements(value), count)) if Primitive.string?(value)

        list = []
        extend_list(list, value) while (count -= 1) >= 0
        list
      end

      def self.within?(item, container)
        return container.key?(item) if Primitive.hash?(container)
        return find(container, item, 0) >= 0 if Primitive.string?(container) && Primitive.string?(item)

        contains?(elements(container), item)
      end

      # What a `for` goes through, as a list.
      def self.elements(value)
        return value if Primitive.array?(value)
        return Primitive.string_bytes(value) if Primitive.string?(value)

        list = []
        list << Primitive.hash_key_at(value, list.size) while list.size < value.size
        list
      end

      # Lists

      def self.extend_list(list, other)
        Primitive.array_append(list, other, 0, other.size)
        list
      end

      def self.truncate(list, size)
        Primitive.array_resize(list, size < 0 ? max(size + list.size, 0) : min(size, list.size))
      end

      def self.insert(list, index, item)
        rest = slice(list, index, nil)
        truncate(list, index)
        extend_list(list << item, rest)
      end

      def self.index(list, item)
        index = 0
        index += 1 while index < list.size && !same?(list[index], item)
        index
      end

      def self.contains?(list, item) = index(list, item) < list.size

      def self.reversed(list)
        result = []
        result << list[-1 - result.size] while result.size < list.size
        result
      end

      def self.sum(list) = fold(list, 0) { |total, item| total + item }
      def self.least(list) = fold(list, list[0]) { |least, item| min(least, item) }
      def self.greatest(list) = fold(list, list[0]) { |greatest, item| max(greatest, item) }

      def self.fold(list, result)
        index = -1
        result = yield result, list[index] while (index += 1) < list.size
        result
      end

      # Dicts and sets. The subset deletes nothing from one, so its entries have no gaps.

      def self.get(table, key, default) = table.key?(key) ? table[key] : default
      def self.values(table) = fold(elements(table), []) { |list, key| list << table[key] }
      def self.items(table) = fold(elements(table), []) { |list, key| list << [key, table[key]] }

      def self.set(list)
        fold(list, {}) do |set, item|
          set[item] = true
          set
        end
      end

      # Bytes

      def self.format(template, values)
        parts = []
        start = 0
        index = -1
        while (found = find(template, "%", start)) >= 0
          parts << slice(template, start, found)
          kind = slice(template, found + 1, start = found + 2)
          value = kind == "%" ? kind : values[index += 1]
          parts << (Primitive.string?(value) ? value : Primitive.integer_to_string(value, kind == "x" ? 16 : 10))
        end
        Primitive.bytes_join("", parts << slice(template, start, nil))
      end

      def self.find(text, wanted, start)
        start = max(start + text.bytesize, 0) if start < 0
        start > text.bytesize ? -1 : Primitive.string_find(text, wanted, start)
      end

      def self.ends_with?(text, suffix) = Primitive.string_has_bytes_at(text, text.bytesize - suffix.bytesize, suffix)

      def self.replace(text, old, new)
        parts = []
        start = 0
        while (found = find(text, old, start)) >= 0
          parts << slice(text, start, found)
          start = found + old.bytesize
        end
        Primitive.bytes_join(new, parts << slice(text, start, nil))
      end

      def self.lower(text) = shift_letters(text, 65, 32)
      def self.upper(text) = shift_letters(text, 97, -32)
      def self.ascii?(text) = text.bytesize == 0 || greatest(elements(text)) < 128

      def self.shift_letters(text, first, distance)
        shifted = fold(elements(text), []) do |list, byte|
          list << (byte >= first && byte < first + 26 ? byte + distance : byte)
        end
        Primitive.bytes_from_list(shifted)
      end
    end
  end
end
