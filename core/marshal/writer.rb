# autoload: Marshal
module Internal
  class MarshalWriter
    UTF_8_FIELD = [:E, true].freeze
    US_ASCII_FIELD = [:E, false].freeze

    def initialize
      @output = Primitive.string_buffer(64, Encodings::BINARY)
      @classes = MarshalClasses.new
      @symbols = {}
      @objects = Lists.identity_table
      @object_count = 0
      @encoding_fields = {}
      @dumping = Lists.identity_table
    end

    def dump(object, limit)
      byte(Marshal::MAJOR_VERSION)
      byte(Marshal::MINOR_VERSION)
      write(object, limit)
      @output
    end

    private

    def byte(value) = Primitive.string_append_byte(@output, value)
    def raw(text) = Primitive.string_append_slice(@output, text, 0, Primitive.string_bytesize(text))

    def long(value) = Primitive.marshal_append_long(@output, value)

    def tagged_long(tag, value)
      Primitive.string_append_slice(@output, tag, 0, 1)
      Primitive.marshal_append_long(@output, value)
    end

    def bytes(text)
      length = Primitive.string_bytesize(text)
      raise ArgumentError, "long too big to dump" if length > 0xffff_ffff

      Primitive.marshal_append_long(@output, length)
      Primitive.string_append_slice(@output, text, 0, length)
    end

    def remember(object)
      @objects[object] = @object_count
      @object_count += 1
    end

    # Data may be nested deeper than the stack would allow, so what remains of each open container is a Cursor.
    def write(object, limit)
      cursor = open_value(object, limit, nil)
      while cursor
        value = advance(cursor)
        cursor = Primitive.undefined?(value) ? cursor.outer : open_value(value, cursor.limit, cursor)
      end
    end

    # Writes what comes before a value's parts. Returns the Cursor to go on with.
    def open_value(object, limit, outer)
      kind = start(object, limit) or return outer
      limit -= 1
      return Cursor.new(start_plain(object, limit), limit, outer, object) if kind == :object
      return Cursor.new([start_user_marshal(object)], limit, outer) if kind == :marshal_dump

      names = start_container(object, kind)
      items = elements(object, kind)
      if items.nil? && names&.empty?
        write_format_field(format_field(object, kind), names)
      elsif names
        outer = Cursor.new(names, limit, outer, object, kind)
      end
      items ? Cursor.new(items, limit, outer) : outer
    end

    def elements(object, kind)
      case kind
      when :array then object
      when :hash then start_table(object)
      when :struct then start_struct(object)
      end
    end

    # The next value, with what has to come before it written; or `undefined` at the end.
    def advance(cursor)
      item = cursor.next_item
      holder = cursor.holder or return item

      write_format_field(format_field(holder, cursor.kind), cursor.items) if cursor.kind && cursor.index == 0
      Primitive.undefined?(item) ? item : start_variable(holder, item)
    end

    # Writes all of a value that holds no others. Otherwise returns its kind.
    def start(object, limit)
      raise ArgumentError, "exceed depth limit" if limit == 0

      if Primitive.fixnum?(object)
        object < 0x4000_0000 && object >= -0x4000_0000 ? tagged_long("i", object) : wide_fixnum(object)
      elsif Primitive.symbol?(object) then symbol(object)
      elsif Convert.special?(object) then raw(Primitive.nil?(object) ? "0" : (object ? "T" : "F"))
      elsif (index = @objects[object]) then tagged_long("@", index)
      elsif Primitive.float?(object) then float(object)
      else return first_occurrence(object, limit - 1)
      end
      nil
    end

    def first_occurrence(object, limit)
      unless Primitive.lacks_method(object, :marshal_dump) && Primitive.lacks_method(object, :_dump)
        return :marshal_dump if Convert.responds?(object, :marshal_dump, true)
        return user_dump(object, limit) if Convert.responds?(object, :_dump, true)
      end

      remember(object)
      case (kind = Primitive.bignum?(object) ? :bignum : @classes.kind_of_object(object))
      when :string, :array, :hash, :regexp, :struct then return kind
      when :object, :range, :exception, :set then return :object
      when :bignum then bignum(object)
      when :module then mod(object, limit)
      else opaque(object, kind, limit)
      end
      nil
    end

    # The format's own fixnums have 31 bits. A larger one takes a number, but is never linked to.
    def wide_fixnum(value)
      @object_count += 1
      bignum(value)
    end

    def bignum(value)
      digits = value.abs.to_s(16)
      digits = digits.rjust((digits.size + 3) / 4 * 4, "0")
      raw(value < 0 ? "l-" : "l+")
      long(digits.size / 4)
      raw([digits.reverse].pack("h*"))
    end

    def float(value)
      remember(value)
      raw("f")
      bytes(float_text(value))
    end

    def float_text(value)
      text = Primitive.float_to_string(value)
      return text if value > -1e15 && value < 1e15 && value != value.to_i && (value >= 1e-4 || value <= -1e-4)
      return "nan" if value.nan?
      return value < 0 ? "-inf" : "inf" if value.infinite?
      return text.delete_suffix(".0") if value == 0

      mantissa, exponent = text.delete_prefix("-").split("e")
      whole, fraction = mantissa.split(".")
      digits = "#{whole}#{fraction}"
      digits.chop! while digits.end_with?("0")
      "#{"-" if value < 0}#{place_point(digits, whole.size + exponent.to_i)}"
    end

    def place_point(digits, point)
      return "#{digits[0]}#{".#{digits[1..]}" if digits.size > 1}e#{point - 1}" if point <= 0 || point > digits.size

      point == digits.size ? digits : "#{digits[0, point]}.#{digits[point..]}"
    end

    def symbol(name)
      index = @symbols[name]
      return tagged_long(";", index) if index

      @symbols[name] = @symbols.size
      text = Primitive.symbol_name(name)
      with_fields(Primitive.string_is_ascii(text) ? nil : encoding_field(text), nil, -1) { tagged_bytes(":", text) }
    end

    # A field that the format itself defines is a name and a value, or nil for none.
    def encoding_field(text)
      case (index = Primitive.string_encoding(text))
      when Encodings::UTF_8 then UTF_8_FIELD
      when Encodings::US_ASCII then US_ASCII_FIELD
      when Encodings::BINARY then nil
      else @encoding_fields[index] ||= [:encoding, Encodings.at(index).name.b]
      end
    end

    def keywords_mark(pairs) = Primitive.hash_is_ruby2_keywords(pairs) ? [:K, true] : nil

    # Around what the block writes go the field and the instance variables of `holder`.
    def with_fields(field, holder, limit)
      names = Primitive.visible_ivar_names(holder)
      return yield if field.nil? && names.empty?

      raw("I")
      yield
      write_variables(holder, write_format_field(field, names), limit)
    end

    # Starts a list of fields, and returns the names of the variables that remain to be written.
    def write_format_field(field, names)
      long(names.size + (field ? 1 : 0))
      write_field(field[0], field[1], -1) if field
      names
    end

    def write_field(name, value, limit)
      symbol(name)
      write(value, limit)
    end

    def write_variables(object, names, limit)
      Lists.each(names) { |name| write(start_variable(object, name), limit) }
    end

    def start_variable(object, name)
      value = Primitive.ivar_get(object, name)
      raise "instance variable removed from #{Convert.class_name(object)} instance" if Primitive.undefined?(value)

      symbol(name)
      value
    end

    def mod(object, limit)
      raise TypeError, "singleton class can't be dumped" if Primitive.singleton_class?(object)

      name = @classes.name(object, Primitive.class?(object) ? "class" : "module").name
      with_fields(name.ascii_only? ? nil : encoding_field(name), nil, limit) do
        tagged_bytes(Primitive.class?(object) ? "c" : "m", name)
      end
    end

    def tagged(tag, mod)
      raw(tag)
      symbol(@classes.name(mod, "class"))
    end

    # Among the modules, the object's class stands for its singleton class if any are prepended to that.
    def extensions(object)
      singleton = Primitive.dispatch_class(object)
      return unless Primitive.singleton_class?(singleton)

      is_changed = !Primitive.module_methods(singleton).empty? || !Primitive.visible_ivar_names(singleton).empty?
      raise TypeError, "singleton can't be dumped" if is_changed

      chain = Primitive.module_chain(singleton)
      Lists.each(Primitive.same?(chain[0], singleton) ? chain.drop(1) : chain) do |mod|
        tagged("e", Primitive.same?(mod, singleton) ? Primitive.class_of(object) : mod)
      end
    end

    # Returns the state, which is to follow.
    def start_user_marshal(object)
      remember(object)
      state = object.__send__(:marshal_dump)
      if Primitive.same?(Primitive.class_of(state), Primitive.class_of(object)) && !Primitive.same?(state, object)
        raise "#{Convert.class_name(object)}#marshal_dump returned same class instance"
      end

      tagged("U", Primitive.class_of(object))
      state
    end

    def user_dump(object, limit)
      raise "can't dump recursive object using _dump()" if @dumping[object]

      @dumping[object] = true
      text = object.__send__(:_dump, limit < 0 ? -1 : limit)
      raise TypeError, "_dump() must return string" unless Primitive.string?(text)

      with_fields(encoding_field(text), text, limit) do
        tagged("u", Primitive.class_of(object))
        bytes(text)
      end
      remember(object)
      nil
    end

    def format_field(object, kind)
      case kind
      when :string then encoding_field(object)
      when :regexp then encoding_field(source_of(object))
      when :hash then keywords_mark(object)
      end
    end

    def source_of(pattern) = Regexp.instance_method(:source).bind_call(pattern)

    # Writes all that comes before the elements. Returns the names of the variables if any fields are to follow those.
    def start_container(object, kind)
      names = Primitive.visible_ivar_names(object)
      has_fields = !names.empty? || format_field(object, kind)
      raw("I") if has_fields
      extensions(object)
      klass = Primitive.class_of(object)
      tagged("C", klass) unless kind == :struct || Primitive.same?(klass, MarshalClasses.base(kind))
      case kind
      when :string then tagged_bytes('"', object)
      when :array then tagged_long("[", Primitive.array_length(object))
      when :regexp
        tagged_bytes("/", source_of(object))
        byte(Regexp.instance_method(:options).bind_call(object) & 0xff)
      end
      names if has_fields
    end

    def tagged_bytes(tag, text)
      raw(tag)
      bytes(text)
    end

    # Returns the keys and values in turn, and then the default.
    def start_table(pairs)
      raise TypeError, "can't dump hash with default proc" if Primitive.hash_default_proc(pairs)

      default = Primitive.hash_default(pairs)
      is_by_identity = Primitive.hash_is_by_identity(pairs)
      tagged("C", Hash) if is_by_identity
      tagged_long(Primitive.nil?(default) ? "{" : "}", Primitive.hash_size(pairs))
      items = []
      Lists.each_pair(pairs) { |key, value| items << (is_by_identity ? key : shared_key(key)) << value }
      Primitive.nil?(default) ? items : items << default
    end

    # In CRuby, equal String keys of all Hashes are one object.
    def shared_key(key)
      is_copy = Primitive.string?(key) && Primitive.frozen?(key) && Primitive.string_is_bare(key) && !@objects.key?(key)
      is_copy ? Primitive.string_deduplicate(key) : key
    end

    # Returns the members' names and values in turn.
    def start_struct(record)
      members = @classes.members(record)
      tagged("S", Primitive.class_of(record))
      long(members.size)
      items = []
      members.each_index { |index| items << members[index] << Primitive.slot_get(record, index) }
      items
    end

    # Returns the names of the variables.
    def start_plain(object, limit)
      names = Primitive.visible_ivar_names(object)
      fields = own_fields(object)
      extensions(object)
      tagged("o", Primitive.class_of(object))
      long(fields.size + names.size)
      Lists.each(fields) { |name, value| write_field(name, value, limit) }
      names
    end

    def own_fields(object)
      case @classes.kind(Primitive.class_of(object))
      when :range then range_fields(object)
      when :exception then exception_fields(object)
      when :set then [[:@hash, set_table(object)]]
      else MarshalClasses::NO_FIELDS
      end
    end

    def opaque(object, kind, limit)
      raise TypeError, "can't dump #{Convert.class_name(object)}" if kind == :io
      raise TypeError, "can't dump MatchData" if kind == :match
      unless Convert.responds?(object, :_dump_data, true)
        raise TypeError, "no _dump_data is defined for class #{Convert.class_name(object)}"
      end

      state = object.__send__(:_dump_data)
      with_fields(nil, object, limit) do
        extensions(object)
        tagged("d", Primitive.class_of(object))
        write(state, limit)
      end
    end

    def range_fields(range)
      MarshalClasses::RANGE_FIELDS.map do |name, slot|
        value = Primitive.ivar_get(range, slot)
        [name, Primitive.undefined?(value) ? nil : value]
      end
    end

    def set_table(set)
      table = set.compare_by_identity? ? Lists.identity_table : {}
      table.default = false
      set.each { |item| table[item] = true }
      table
    end

    def exception_fields(exception)
      details = MarshalClasses::EXCEPTION_FIELDS.drop(2).filter_map do |name, variable|
        value = Primitive.ivar_get(exception, variable)
        [name, value] unless Primitive.undefined?(value) || (name == :receiver && NameError === exception)
      end
      [[:mesg, exception.__message], [:bt, exception.__backtrace], *details]
    end
  end
end
