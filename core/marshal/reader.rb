# autoload: Marshal
module Internal
  class MarshalReader
    # Each byte as a Symbol, so that tags read as they do in a dump.
    TAGS = Array.new(256) { |byte| Bounds.within?(byte, 33, 126) ? byte.chr.to_sym : byte }.freeze

    NO_PREFIXES = Prefixes.new

    # Keeps the number of an object that cannot be linked to yet.
    UNFINISHED = Object.new

    # Ruby 1.8 ignored a backslash before these, and its dumps have no encoding.
    ONCE_PLAIN_LETTERS = "ghijklmopquyEFHIJKLNOPQRSTUVXY"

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

    # Data may be nested deeper than the stack would allow, so the containers that are open form a list.
    def read
      container = nil
      while true
        if container && container.position >= container.count && !more_fields?(container)
          value = finish(container.object, container.tag, container.prefixes, container.index)
          container = container.outer
        elsif Primitive.kind_of?(value = open_value(container), Container)
          next container = value
        end
        return value unless container

        add_part(container, value)
      end
    end

    # A finished value, or a Container.
    def open_value(outer)
      read_name(outer) if outer && outer.has_names
      first = TAGS[@input.byte]
      object = immediate(first)
      return object unless Primitive.undefined?(object)

      index = @objects.size
      prefixes = first == :I || first == :e || first == :C ? read_prefixes(first) : NO_PREFIXES
      first = prefixes.tag || first
      object = start(first, prefixes)
      count = part_count(object, first)
      count ? Container.new(object, first, prefixes, index, count, outer) : finish(object, first, prefixes, index)
    end

    def part_count(object, first)
      case first
      when :o then @input.long unless Primitive.frozen?(object)
      when :"[" then @input.length
      when :"{" then 2 * @input.length
      when :"}" then 2 * @input.length + 1
      when :S then @classes.members(object).size
      when :U then 1
      end
    end

    def more_fields?(container)
      while take_fields(container.prefixes)
        container.start_fields(@input.long)
        return true if container.count > 0
      end
      false
    end

    def read_name(container)
      return container.key = symbol if container.parts == :o

      check_member(container.object, @classes.members(container.object)[container.position])
    end

    def add_part(container, value)
      object = container.object
      case container.parts
      when :o then set_field(object, container.key, value)
      when :"[" then Primitive.array_push(object, value)
      when :S then Primitive.slot_set(object, container.position, value)
      when :U then container.object = load_state(object, value, container.index)
      else add_to_table(container, value)
      end
      container.position += 1
    end

    # Keys and values come in turn, and then the default.
    def add_to_table(container, value)
      return Primitive.hash_store(container.object, container.key, value) if container.position.odd?
      return container.key = value if container.position + 1 < container.count

      Primitive.hash_set_default(container.object, value)
    end

    # `undefined` for any other kind of value.
    def immediate(first)
      case first
      when :i then report(@input.long)
      when :";" then symbol_link
      when :T then report(true)
      when :F then report(false)
      when :"0" then report(nil)
      when :"@" then link
      else undefined
      end
    end

    def report(object) = @hook ? @hook.call(object) : object

    def finish(object, first, prefixes, index)
      finish_plain(object, prefixes) if first == :o
      Primitive.freeze(object) if first == :S && Primitive.kind_of?(object, Data)
      complete(object, prefixes) if prefixes.tag
      @hook || @freezes ? freeze_and_report(object, index) : object
    end

    def freeze_and_report(object, index)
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
      raise ArgumentError, "dump format error (bad link)" if Primitive.same?(object, UNFINISHED)

      @unreported.key?(object) ? object : report(object)
    end

    # An object takes its number before its class's name is read, since that may hold an encoding's name.
    def reserve = (@objects << UNFINISHED).size - 1

    def remember(object, index = reserve, unreported = :while_reading)
      @unreported[object] = unreported if @hook
      @objects[index] = object
    end

    def read_prefixes(first)
      prefixes = Prefixes.new
      until prefixes.tag
        case first
        when :I then prefixes.field_lists += 1
        when :e then (prefixes.modules ||= []) << @classes.module_named(symbol)
        when :C then user_class(prefixes)
        else prefixes.tag = first
        end
        first = tag unless prefixes.tag
      end
      prefixes
    end

    def user_class(prefixes)
      klass = @classes.class_named(symbol)
      klass == Hash ? prefixes.is_by_identity = true : prefixes.klass = klass
    end

    def complete(object, prefixes)
      raise ArgumentError, "dump format error (user class)" if prefixes.klass || prefixes.is_by_identity

      fields(object) while take_fields(prefixes)
      prefixes.modules ? extend_with(object, prefixes) : object
    end

    # A class among the modules says that those before it are prepended.
    def extend_with(object, prefixes)
      modules = prefixes.modules or return object
      prefixes.modules = nil
      is_prepended = false
      modules.reverse_each do |mod|
        singleton = Primitive.singleton_class(object)
        next is_prepended ? Mixins.prepend(singleton, mod) : Mixins.include(singleton, mod) unless Primitive.class?(mod)

        is_prepended = Primitive.same?(mod, Primitive.class_of(object)) or
          raise ArgumentError, "prepended class #{mod} differs from class #{Convert.class_name(object)}"
      end
      object
    end

    # The value, or a container that has yet to be filled.
    def start(first, prefixes)
      case first
      when :'"' then string(prefixes)
      when :"[" then instance(:array, prefixes)
      when :o then plain
      when :f then remember(float(@input.bytes))
      when :":" then new_symbol(take_fields(prefixes))
      when :"{", :"}" then table(prefixes)
      when :S then struct
      when :l then remember(bignum)
      when :/ then regexp(prefixes)
      when :c, :m, :M then remember(mod(first, prefixes))
      when :u then user_load(prefixes)
      when :U then user_marshal(prefixes)
      when :d then user_data(prefixes)
      else
        value = immediate(first)
        Primitive.undefined?(value) ? raise(ArgumentError, "dump format error(0x#{TAGS.index(first).to_s(16)})") : value
      end
    end

    def take_fields(prefixes) = prefixes.field_lists > 0 && (prefixes.field_lists -= 1)

    def instance(kind, prefixes)
      object = Primitive.allocate(prefixes.klass || MarshalClasses.base(kind))
      raise ArgumentError, "dump format error (user class)" if prefixes.klass && @classes.kind_of_object(object) != kind

      prefixes.klass = nil
      remember(object)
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
      index = (@symbols << (has_fields && text.to_sym)).size - 1
      silently { fields(text) } if has_fields
      raise ArgumentError, "invalid byte sequence in #{text.encoding}: #{text.inspect}" unless text.valid_encoding?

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
      count = @input.long
      set_field(object, symbol, read) while (count -= 1) >= 0
    end

    def set_field(object, name, value)
      if name == :E
        set_encoding(object, value ? Encodings::UTF_8 : Encodings::US_ASCII)
      elsif name == :encoding
        set_encoding(object, encoding_named(Convert.to_str(value)))
      elsif name == :K
        Primitive.hash?(object) or raise ArgumentError, "ruby2_keywords flag is given but #{object} is not a Hash"
        Primitive.hash_mark_ruby2_keywords(object)
      else
        set_variable(object, name, value)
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

      text = instance(:string, prefixes)
      Primitive.string_replace(text, @input.bytes)
      text
    end

    def table(prefixes)
      table = instance(:hash, prefixes)
      Primitive.hash_compare_by_identity(table) if prefixes.is_by_identity
      prefixes.is_by_identity = false
      table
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
      index = @objects.size
      pattern = instance(:regexp, prefixes)
      @objects[index] = UNFINISHED
      source = @input.bytes
      options = @input.byte
      fields(source) if take_fields(prefixes)
      Primitive.ivars_copy(pattern, source)
      source = without_idle_escapes(source) if Primitive.string_encoding(source) == Encodings::BINARY
      Regexp.instance_method(:initialize).bind_call(pattern, Primitive.string_copy(source), options)
      @objects[index] = pattern
    end

    def without_idle_escapes(source)
      is_escaped = false
      source.each_char.with_object("".b) do |character, result|
        result.chop! if is_escaped && ONCE_PLAIN_LETTERS.include?(character)
        is_escaped = !is_escaped && character == "\\"
        result << character
      end
    end

    def mod(first, prefixes)
      path = @input.bytes.force_encoding(Encoding::UTF_8)
      fields(path) if take_fields(prefixes)
      path = path.b unless path.valid_encoding?
      found = first == :c ? @classes.class_named(path.to_sym) : @classes.module_named(path.to_sym)
      raise ArgumentError, "#{path} does not refer to module" if first == :m && Primitive.class?(found)
      return found if Primitive.ivar_names(path).empty?

      noun = { c: "class", m: "module", M: "class/module" }[first]
      raise TypeError, "can't override instance variable of #{noun} '#{path}'"
    end

    def plain
      index = reserve
      klass = @classes.class_named(symbol)
      case @classes.kind(klass)
      when :object, :range, :exception, :set then remember(Primitive.allocate(klass), index)
      when :rational then old_pair_of_numbers(klass, %i[@numerator @denominator], index)
      when :complex then old_pair_of_numbers(klass, %i[@real @image], index)
      else raise ArgumentError, "dump format error"
      end
    end

    def finish_plain(object, prefixes)
      extend_with(object, prefixes)
      case @classes.kind(Primitive.class_of(object))
      when :set then fill_set(object)
      when :range then finish_range(object)
      when :exception then check_cause(object)
      end
    end

    def check_cause(exception)
      cause = Primitive.ivar_get(exception, :@__cause)
      raise ArgumentError, "circular causes" if !Primitive.undefined?(cause) && Exceptions.caused_by?(cause, exception)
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
      exclusive = Primitive.ivar_get(range, :@__exclusive)
      if Primitive.undefined?(exclusive) || Primitive.nil?(exclusive)
        return MarshalClasses::RANGE_FIELDS.each_value { |slot| Primitive.ivar_remove(range, slot) }
      end

      Range.new(range.__begin, range.__end)
      Primitive.same?(Primitive.class_of(range), Range) ? Primitive.freeze(range) : range
    end

    def struct
      index = reserve
      klass = @classes.class_named(symbol)
      raise TypeError, "class #{Convert.module_name(klass)} not a struct" unless @classes.kind(klass) == :struct

      record = remember(Primitive.allocate(klass), index)
      incompatible(record, "struct size differs") unless @input.length == @classes.members(record).size
      record
    end

    def check_member(record, name)
      given = symbol
      incompatible(record, ":#{given} for :#{name}") unless given == name
    end

    def incompatible(record, why) = raise(TypeError, "struct #{Convert.class_name(record)} not compatible (#{why})")

    def user_load(prefixes)
      klass = @classes.class_named(symbol)
      unless Convert.responds?(klass, :_load, true)
        raise TypeError, "class #{Convert.module_name(klass)} needs to have method '_load'"
      end

      text = @input.bytes
      fields(text) if take_fields(prefixes)
      object = klass.__send__(:_load, text)
      remember(Primitive.module_name(klass) == "Encoding" ? Encoding.find(object) : object, reserve, :always)
    end

    # Rationals and Complexes are immutable, so they are made after their parts. Until then their class stands in.
    def user_marshal(prefixes)
      index = reserve
      klass = @classes.class_named(symbol)
      return klass if %i[rational complex].include?(@classes.kind(klass))

      object = extend_with(remember(Primitive.allocate(klass), index, :always), prefixes)
      return object if Convert.responds?(object, :marshal_load, true)

      raise TypeError, "instance of #{Convert.module_name(klass)} needs to have method 'marshal_load'"
    end

    # The object also gets those of the state's instance variables that it has not set itself.
    def load_state(object, state, index)
      return @objects[index] = pair_of_numbers(object, state) if Primitive.same?(@objects[index], UNFINISHED)

      object.__send__(:marshal_load, state)
      Lists.each(Primitive.visible_ivar_names(state)) do |name|
        next unless Primitive.undefined?(Primitive.ivar_get(object, name))

        Primitive.check_frozen(object)
        Primitive.ivar_set(object, name, Primitive.ivar_get(state, name))
      end
      object
    end

    def pair_of_numbers(klass, state)
      parts = Convert.to_ary(state)
      unless parts.size == 2
        raise ArgumentError, "marshaled #{klass.name.downcase} must have an array whose length is 2 but #{parts.size}"
      end

      return klass.rect(*parts) if @classes.kind(klass) == :complex

      parts = parts.map { Integers.check(it) }
      klass == Rational ? Kernel.Rational(*parts) : klass.__send__(:convert, *parts)
    end

    # Ruby 1.8 dumped them as plain objects.
    def old_pair_of_numbers(klass, names, index)
      fields(holder = Object.new)
      parts = names.map { |name| Primitive.undefined?(part = Primitive.ivar_get(holder, name)) ? nil : part }
      remember(pair_of_numbers(klass, parts), index)
    end

    def user_data(prefixes)
      index = reserve
      klass = @classes.class_named(symbol)
      base = Mixins.ancestors(klass).find { |each| Primitive.class?(each) && Primitive.core_module?(each) }
      object = Primitive.allocate(klass)
      raise ArgumentError, "dump format error" if Primitive.same?(base, Object) && !Primitive.c_data?(object)

      object = extend_with(remember(object, index), prefixes)
      unless Convert.responds?(object, :_load_data, true)
        raise TypeError, "class #{Convert.class_name(object)} needs to have instance method '_load_data'"
      end

      object.__send__(:_load_data, read)
      object
    end
  end
end
