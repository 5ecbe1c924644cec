module Internal
  # What Struct and Data share. A record keeps member n in slot n, under the hidden name `@%member`.
  class Members
    attr_reader :names, :keyword_init

    # Makes `klass` a record class.
    def self.declare(klass, names, keyword_init, writable)
      names.__each_element do |name|
        slot = Primitive.symbol_from_string("@%#{name}")
        Primitive.class_declare_slot(klass, slot)
        Methods.add(klass, name, Primitive.method_new_reader(klass, name, slot, Methods::PUBLIC))
        next unless writable

        Methods.add(klass, :"#{name}=", Primitive.method_new_writer(klass, :"#{name}=", slot, Methods::PUBLIC))
      end
      Primitive.ivar_set(klass, :@__members, new(names, keyword_init))
    end

    def self.checked_names(kind, names)
      seen = {}
      names = names.map do |name|
        name = Convert.to_sym(name)
        raise ArgumentError, "invalid #{kind} member: #{name}" if writer_name?(name)
        raise ArgumentError, "duplicate member: #{name}" if seen.key?(name)

        seen[name] = name
      end
      operator = kind == "struct" && names.find { |name| operator?(name) }
      operator ? raise(Errors.name("cannot make operator ID :#{operator} attrset", nil, operator)) : names
    end

    def self.operator?(name) = name.empty? || (name.name.delete("-+*/%&|^<>=!~`@").empty? && name.inspect[1] != '"')
    def self.writer_name?(name) = name.end_with?("=") && (name == :[]= || Symbols.simple_key?(name[0..-2].to_sym))

    # A class whose singleton methods are copies of the instance methods of `template`. No hook is called.
    def self.subclass(parent, template)
      klass = Primitive.class_new(parent)
      Primitive.class_allow_records(klass)
      singleton = Primitive.singleton_class(klass)
      Primitive.module_methods(template).__each_entry do |name, method|
        Primitive.method_store(singleton, name, Primitive.method_copy(method, singleton, Methods::PUBLIC))
      end
      klass
    end

    def self.of(record) = of_class(Primitive.class_of(record))

    def self.of_class(klass)
      while Primitive.undefined?(members = Primitive.ivar_get(klass, :@__members))
        klass = Primitive.module_superclass(klass) || raise(TypeError, "uninitialized struct")
      end
      members
    end

    # Fills a record from one value for each member; false if it has some other number of members. Naming each value
    # and slot lets the optimizer treat the members as separate fields.
    def self.fill?(record, a, b, c, d, e, f)
      count = Primitive.record_size(record)
      return false if Primitive.undefined?(a)

      Primitive.slot_set(record, 0, a) if count > 0
      return count == 1 if Primitive.undefined?(b)

      Primitive.slot_set(record, 1, b) if count > 1
      return count == 2 if Primitive.undefined?(c)

      Primitive.slot_set(record, 2, c) if count > 2
      return count == 3 if Primitive.undefined?(d)

      Primitive.slot_set(record, 3, d) if count > 3
      return count == 4 if Primitive.undefined?(e)

      Primitive.slot_set(record, 4, e) if count > 4
      return count == 5 if Primitive.undefined?(f)

      Primitive.slot_set(record, 5, f) if count > 5
      count == 6
    end

    # The arguments of such a call, as a list again.
    def self.arguments(a, b, c, d, e, f, rest, keywords)
      list = Primitive.array_new(7)
      list << a unless Primitive.undefined?(a)
      list << b unless Primitive.undefined?(b)
      list << c unless Primitive.undefined?(c)
      list << d unless Primitive.undefined?(d)
      list << e unless Primitive.undefined?(e)
      list << f unless Primitive.undefined?(f)
      Primitive.array_append(list, rest, 0, rest.size)
      keywords.empty? ? list : list << keywords
    end

    # Members with no value become nil.
    def self.store_values(record, values)
      index = -1
      Primitive.slot_set(record, index, values[index]) while (index += 1) < Primitive.record_size(record)
    end

    def self.values(record)
      count = Primitive.record_size(record)
      values = Primitive.array_new(count)
      values << Primitive.slot_get(record, values.size) while values.size < count
      values
    end

    def self.equal?(record, other) = alike?(:==, record, other) { |a, b| Compare.equal?(a, b) }
    def self.same_key?(record, other) = alike?(:eql?, record, other) { |a, b| Compare.same_key?(a, b) }

    def self.alike?(name, record, other, &equality)
      return true if Primitive.same?(record, other)
      return false unless Primitive.same?(Primitive.class_of(record), Primitive.class_of(other))
      return all_pairs?(record, other, &equality) if Primitive.record_is_flat(record)

      Recursion.guard(name, record, other) { |recursive| recursive || all_pairs?(record, other, &equality) }
    end

    def self.all_pairs?(record, other)
      count = Primitive.record_size(record)
      index = 0
      index += 1 while index < count && yield(Primitive.slot_get(record, index), Primitive.slot_get(other, index))
      index == count
    end

    # As in runtime/collection/hash_code.c, which does this itself for records of plain values.
    def self.hash_code(record)
      code = Primitive.identity_hash_code(Primitive.class_of(record))
      index = -1
      while (index += 1) < Primitive.record_size(record)
        code = Primitive.hash_code_combine(code, Primitive.hash_code(Primitive.slot_get(record, index)))
      end
      code
    end

    def initialize(names, keyword_init)
      @names = names
      @keyword_init = keyword_init
      @indexes = {}
      names.each_index { |index| @indexes[names[index]] = index }
    end

    # Of a Symbol or a String; nil if it names no member.
    def index_of_name(name) = @indexes[Primitive.symbol?(name) ? name : Primitive.symbol_from_string(name)]

    # Of a name or a position; nil if there is no such member.
    def index_of(key)
      return index_of_name(key) if Primitive.symbol?(key) || Primitive.string?(key)

      index = Convert.to_long(key)
      index += @names.size if index < 0
      index if index >= 0 && index < @names.size
    end

    def each_member(record) = @names.each_index { |index| yield @names[index], Primitive.slot_get(record, index) }

    def to_hash_of(record)
      hash = {}
      each_member(record) do |name, value|
        block_given? ? Items.store_pair(hash, yield(name, value)) : hash[name] = value
      end
      hash
    end

    # The block turns a key into what the result calls it.
    def deconstruct(record, keys)
      return to_hash_of(record) if Primitive.nil?(keys)
      unless Primitive.array?(keys)
        raise TypeError, "wrong argument type #{Convert.class_name(keys)} (expected Array or nil)"
      end

      hash = {}
      return hash if Primitive.array_length(keys) > @names.size

      position = -1
      while (position += 1) < Primitive.array_length(keys)
        key = yield Primitive.array_get(keys, position)
        index = index_of(key) or break
        hash[key] = Primitive.slot_get(record, index)
      end
      hash
    end

    def describe(kind, record)
      name = Convert.class_name(record)
      Recursion.guard(:inspect, record) do |recursive|
        next "#<#{kind} #{name}:...>" if recursive

        text = name.start_with?("#") ? "#<#{kind} " : "#<#{kind} #{name}#{" " unless @names.empty?}"
        each_member(record) do |member, value|
          text << ", " unless Primitive.same?(member, @names[0])
          text << (Symbols.simple_key?(member) && !member.end_with?("?", "!") ? member.name : member.inspect)
          text << "=" << Convert.inspect(value)
        end
        Convert.binary_if_ascii(text << ">")
      end
    end
  end
end
