# autoload: Marshal
module Internal
  class MarshalReader
    # Each byte as a Symbol, so that tags read as they do in a dump.
    TAGS = Array.new(256) { |byte| byte.between?(33, 126) ? byte.chr.to_sym : byte }.freeze

    # What the prefixes before a value say of it: whether variables follow, its class, and the modules that extend it.
    class Prefixes
      attr_accessor :has_fields, :klass, :is_by_identity, :modules
    end

    NO_PREFIXES = Prefixes.new

    def initialize(input, hook, freezes)
      @input = input
      @hook = hook
      @freezes = freezes
      @classes = MarshalClasses.new
      @symbols = []
      @objects = []
      @unreported = Lists.identity_table
    end

    def load
      major = @input.byte
      minor = @input.byte
      return read if major == Marshal::MAJOR_VERSION && minor <= Marshal::MINOR_VERSION

      required = "#{Marshal::MAJOR_VERSION}.#{Marshal::MINOR_VERSION}"
      raise TypeError, "incompatible marshal file format (can't be read)\n" \
                       "\tformat version #{required} required; #{major}.#{minor} given"
    end

    private

    def tag = TAGS[@input.byte]

    def read
      case (first = tag)
      when :i then report(@input.long)
      when :";" then symbol_link
      when :T then report(true)
      when :F then report(false)
      when :"0" then report(nil)
      when :"@" then link
      else
        index = @objects.size
        is_prefixed = first == :I || first == :e || first == :C
        object = is_prefixed ? prefixed(first, Prefixes.new) : body(first, NO_PREFIXES)
        @hook || @freezes ? finish(object, index) : object
      end
    end

    def report(object) = @hook ? @hook.call(object) : object

    def finish(object, index)
      @unreported.delete(object) if @hook && @unreported[object] == :while_reading
      if @freezes && !Primitive.module?(object)
        is_bare = Primitive.same?(Primitive.dispatch_class(object), String) && Primitive.ivar_names(object).empty?
        object = is_bare ? @objects[index] = -object : Primitive.object_freeze(object)
      end
      report(object)
    end

    # The hook does not see links to objects that are still being read, or that load themselves.
    def link
      index = @input.long
      raise ArgumentError, "dump format error (unlinked)" if index < 0 || index >= @objects.size

      object = @objects[index]
      @unreported.key?(object) ? object : report(object)
    end

    def remember(object, unreported = :while_reading)
      @unreported[object] = unreported if @hook
      @objects << object
      object
    end

    def prefixed(first, prefixes)
      case first
      when :I then prefixes.has_fields = true
      when :e then (prefixes.modules ||= []) << @classes.module_named(symbol)
      when :C then user_class(prefixes)
      else return complete(body(first, prefixes), prefixes)
      end
      prefixed(tag, prefixes)
    end

    def user_class(prefixes)
      klass = @classes.class_named(symbol)
      klass == Hash ? prefixes.is_by_identity = true : prefixes.klass = klass
    end

    def complete(object, prefixes)
      raise ArgumentError, "dump format error (user class)" if prefixes.klass || prefixes.is_by_identity

      fields(object) if prefixes.has_fields
      prefixes.modules ? extend_with(object, prefixes) : object
    end

    def extend_with(object, prefixes)
      modules = prefixes.modules
      prefixes.modules = nil
      modules&.reverse_each do |mod|
        raise ArgumentError, "#{Convert.module_name(mod)} does not refer to module" if Primitive.class?(mod)

        Mixins.include(Primitive.singleton_class(object), mod)
      end
      object
    end

    def body(first, prefixes)
      case first
      when :'"' then string(prefixes)
      when :"[" then array(prefixes)
      when :o then plain(prefixes)
      when :f then remember(float(@input.bytes))
      when :":" then new_symbol(take_fields(prefixes))
      when :"{", :"}" then table(prefixes, first == :"}")
      when :S then struct
      when :l then remember(bignum)
      when :/ then regexp(prefixes)
      when :c, :m, :M then remember(mod(first, prefixes))
      when :u then user_load(prefixes)
      when :U then user_marshal(prefixes)
      when :d then raise ArgumentError, "dump format error (data of a C extension)"
      else raise ArgumentError, "dump format error(0x#{TAGS.index(first).to_s(16)})"
      end
    end

    def take_fields(prefixes)
      has_fields = prefixes.has_fields
      prefixes.has_fields = false
      has_fields
    end

    def instance(base, prefixes)
      klass = prefixes.klass || base
      raise ArgumentError, "dump format error (user class)" unless Primitive.module_inherits(klass, base)

      prefixes.klass = nil
      remember(Primitive.allocate(klass))
    end

    def symbol(has_fields = false)
      case (first = tag)
      when :";" then has_fields ? raise(ArgumentError, "dump format error (symlink with encoding)") : symbol_link
      when :":" then new_symbol(has_fields)
      when :I then symbol(true)
      else raise ArgumentError, "dump format error for symbol(0x#{TAGS.index(first).to_s(16)})"
      end
    end

    def symbol_link
      index = @input.long
      (index >= 0 && @symbols[index]) || raise(ArgumentError, "bad symbol")
    end

    def new_symbol(has_fields)
      text = @input.bytes
      index = (@symbols << nil).size - 1
      silently { fields(text) } if has_fields
      unless text.valid_encoding?
        raise EncodingError, "invalid byte sequence in #{text.encoding}: #{text.inspect}"
      end

      @symbols[index] = text.to_sym
    end

    def silently
      hook = @hook
      @hook = nil
      yield
    ensure
      @hook = hook
    end

    def fields(object)
      @input.long.times do
        name = symbol
        value = read
        if name == :E
          set_encoding(object, value ? Encodings::UTF_8 : Encodings::US_ASCII)
        elsif name == :encoding
          set_encoding(object, encoding_named(Convert.to_str(value)))
        elsif name == :K
          Primitive.hash?(object) or raise ArgumentError, "ruby2_keywords flag is given but #{object} is not a Hash"
          Runtime.note_ruby2_keywords
          Primitive.hash_mark_ruby2_keywords(object)
        else
          set_variable(object, name, value)
        end
      end
    end

    def encoding_named(name)
      Encoding.name_list.any? { |known| known.casecmp?(name) } ? Encodings.index(name) : Encodings::BINARY
    end

    def set_encoding(object, index)
      raise ArgumentError, "#{Convert.to_s(object)} is not enc_capable" unless Primitive.string?(object)

      Primitive.string_set_encoding(object, index)
    end

    def set_variable(object, name, value)
      if Primitive.module?(object)
        raise ArgumentError, "instance variable to #{Primitive.class?(object) ? "class" : "module"} \"#{object}\""
      end
      raise ArgumentError, "dump format error (instance variable #{name})" if Primitive.hidden_name?(name)

      Primitive.check_frozen(object) unless Primitive.heap?(object)
      Primitive.ivar_set(object, Primitive.sigil_name?(name, 1) ? name : hidden_name(object, name), value)
    end

    def hidden_name(object, name)
      case @classes.kind(Primitive.class_of(object))
      when :range then MarshalClasses::RANGE_FIELDS.fetch(name, name)
      when :exception then MarshalClasses::EXCEPTION_FIELDS.fetch(name, name)
      else name
      end
    end

    def string(prefixes)
      return remember(@input.bytes) unless prefixes.klass

      text = instance(String, prefixes)
      Primitive.string_replace(text, @input.bytes)
      text
    end

    def array(prefixes)
      items = instance(Array, prefixes)
      @input.length.times { Primitive.array_push(items, read) }
      items
    end

    def table(prefixes, has_default)
      pairs = instance(Hash, prefixes)
      Primitive.hash_compare_by_identity(pairs) if prefixes.is_by_identity
      prefixes.is_by_identity = false
      @input.length.times { Primitive.hash_store(pairs, read, read) }
      Primitive.hash_set_default(pairs, read) if has_default
      pairs
    end

    def float(text)
      case text
      when "nan" then Float::NAN
      when "inf" then Float::INFINITY
      when "-inf" then -Float::INFINITY
      else text.to_f
      end
    end

    def bignum
      sign = tag
      raise ArgumentError, "invalid Bignum sign" unless sign == :+ || sign == :-

      magnitude = @input.bytes(2 * @input.length).unpack1("h*").reverse.to_i(16)
      sign == :- ? -magnitude : magnitude
    end

    def regexp(prefixes)
      pattern = instance(Regexp, prefixes)
      source = @input.bytes
      options = @input.byte
      fields(source) if take_fields(prefixes)
      Primitive.ivars_copy(pattern, source)
      Regexp.instance_method(:initialize).bind_call(pattern, Primitive.string_copy(source), options)
      pattern
    end

    def mod(first, prefixes)
      path = @input.bytes.force_encoding(Encoding::UTF_8)
      fields(path) if take_fields(prefixes)
      path = path.b unless path.valid_encoding?
      found = first == :c ? @classes.class_named(path.to_sym) : @classes.module_named(path.to_sym)
      raise ArgumentError, "#{path} does not refer to module" if first == :m && Primitive.class?(found)

      Primitive.ivar_names(path).each { |name| set_variable(found, name, nil) }
      found
    end

    def plain(prefixes)
      klass = @classes.class_named(symbol)
      kind = @classes.kind(klass)
      raise ArgumentError, "dump format error" unless kind == :object || %i[range exception set].include?(kind)

      object = remember(Primitive.allocate(klass))
      fields(object)
      extend_with(object, prefixes)
      fill_set(object) if kind == :set
      kind == :range ? finish_range(object) : object
    end

    def fill_set(set)
      table = Primitive.ivar_get(set, :@hash)
      raise ArgumentError, "dump format error" unless Primitive.hash?(table)

      Primitive.ivar_remove(set, :@hash)
      Set.instance_method(:initialize).bind_call(set)
      set.compare_by_identity if table.compare_by_identity?
      set.merge(table.keys)
    end

    def finish_range(range)
      Range.new(range.__begin, range.__end)
      Primitive.same?(Primitive.class_of(range), Range) ? Primitive.freeze(range) : range
    end

    def struct
      klass = @classes.class_named(symbol)
      name = Convert.module_name(klass)
      raise TypeError, "class #{name} not a struct" unless @classes.kind(klass) == :struct

      record = remember(Primitive.allocate(klass))
      members = @classes.members(record)
      raise TypeError, "struct #{name} not compatible (struct size differs)" unless @input.long == members.size

      members.each_with_index do |member, index|
        given = symbol
        raise TypeError, "struct #{name} not compatible (:#{given} for :#{member})" unless given == member

        Primitive.slot_set(record, index, read)
      end
      klass < Data ? Primitive.freeze(record) : record
    end

    def user_load(prefixes)
      klass = @classes.class_named(symbol)
      unless Convert.responds?(klass, :_load, true)
        raise TypeError, "class #{Convert.module_name(klass)} needs to have method '_load'"
      end

      text = @input.bytes
      fields(text) if take_fields(prefixes)
      object = klass.__send__(:_load, text)
      remember(Primitive.module_name(klass) == "Encoding" ? Encoding.find(object) : object, :always)
    end

    def user_marshal(prefixes)
      klass = @classes.class_named(symbol)
      return pair_of_numbers(klass) if %w[Rational Complex].include?(Primitive.module_name(klass))

      object = extend_with(remember(Primitive.allocate(klass), :always), prefixes)
      unless Convert.responds?(object, :marshal_load, true)
        raise TypeError, "instance of #{Convert.module_name(klass)} needs to have method 'marshal_load'"
      end

      object.__send__(:marshal_load, read)
      object
    end

    # These are immutable, so they are made after their parts.
    def pair_of_numbers(klass)
      index = (@objects << nil).size - 1
      parts = Convert.to_ary(read)
      unless parts.size == 2
        raise ArgumentError, "marshaled #{klass.name.downcase} must have an array whose length is 2 but #{parts.size}"
      end

      @objects[index] = klass == Rational ? Kernel.Rational(*parts.map { Integers.check(it) }) : Complex.rect(*parts)
    end
  end
end
