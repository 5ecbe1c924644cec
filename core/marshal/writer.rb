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

    def write(object, limit)
      raise ArgumentError, "exceed depth limit" if limit == 0
      if Primitive.fixnum?(object)
        return object < 0x4000_0000 && object >= -0x4000_0000 ? tagged_long("i", object) : wide_fixnum(object)
      end
      return symbol(object) if Primitive.symbol?(object)
      return raw("0") if Primitive.nil?(object)
      return raw(object ? "T" : "F") if Primitive.same?(object, true) || Primitive.same?(object, false)

      index = @objects[object] or return first_occurrence(object, limit - 1)
      tagged_long("@", index)
    end

    def first_occurrence(object, limit)
      return float(object) if Primitive.float?(object)

      unless Primitive.lacks_method(object, :marshal_dump) && Primitive.lacks_method(object, :_dump)
        return user_marshal(object, limit) if Convert.responds?(object, :marshal_dump, true)
        return user_dump(object, limit) if Convert.responds?(object, :_dump, true)
      end

      remember(object)
      return bignum(object) if Primitive.bignum?(object)

      case (kind = @classes.kind(Primitive.class_of(object)))
      when :string then string(object, limit)
      when :array then container(object, Array, nil, limit) { array(object, limit) }
      when :hash then container(object, Hash, keywords_mark(object), limit) { table(object, limit) }
      when :regexp then regexp(object, limit)
      when :struct then struct(object, limit)
      when :module then mod(object, limit)
      else plain(object, kind, limit)
      end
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
      with_fields(Primitive.string_is_ascii(text) ? nil : encoding_field(text), nil, -1) do
        raw(":")
        bytes(text)
      end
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
      long(names.size + (field ? 1 : 0))
      write_field(field[0], field[1], -1) if field
      write_variables(holder, names, limit)
    end

    def write_field(name, value, limit)
      symbol(name)
      write(value, limit)
    end

    def write_variables(object, names, limit)
      Lists.each(names) do |name|
        value = Primitive.ivar_get(object, name)
        raise "instance variable removed from #{Convert.class_name(object)} instance" if Primitive.undefined?(value)

        write_field(name, value, limit)
      end
    end

    def mod(object, limit)
      raise TypeError, "singleton class can't be dumped" if Primitive.singleton_class?(object)

      name = @classes.name(object, Primitive.class?(object) ? "class" : "module").name
      with_fields(name.ascii_only? ? nil : encoding_field(name), nil, limit) do
        raw(Primitive.class?(object) ? "c" : "m")
        bytes(name)
      end
    end

    def tagged(tag, mod)
      raw(tag)
      symbol(@classes.name(mod, "class"))
    end

    def extensions(object)
      klass = Primitive.dispatch_class(object)
      if Primitive.singleton_class?(klass)
        is_changed = !Primitive.module_methods(klass).empty? || !Primitive.visible_ivar_names(klass).empty?
        raise TypeError, "singleton can't be dumped" if is_changed

        Lists.each(Primitive.module_chain(klass)) { |mod| tagged("e", mod) unless Primitive.same?(mod, klass) }
      end
    end

    def user_marshal(object, limit)
      remember(object)
      state = object.__send__(:marshal_dump)
      tagged("U", Primitive.class_of(object))
      write(state, limit)
    end

    def user_dump(object, limit)
      text = object.__send__(:_dump, limit < 0 ? -1 : limit)
      raise TypeError, "_dump() must return string" unless Primitive.string?(text)

      with_fields(encoding_field(text), text, limit) do
        tagged("u", Primitive.class_of(object))
        bytes(text)
      end
      remember(object)
    end

    def container(object, base, field, limit)
      with_fields(field, object, limit) do
        extensions(object)
        tagged("C", Primitive.class_of(object)) unless Primitive.same?(Primitive.class_of(object), base)
        yield
      end
    end

    def string(text, limit)
      container(text, String, encoding_field(text), limit) do
        raw('"')
        bytes(text)
      end
    end

    def regexp(pattern, limit)
      source = Regexp.instance_method(:source).bind_call(pattern)
      container(pattern, Regexp, encoding_field(source), limit) do
        raw("/")
        bytes(source)
        byte(Regexp.instance_method(:options).bind_call(pattern) & 0xff)
      end
    end

    def array(items, limit)
      length = Primitive.array_length(items)
      tagged_long("[", length)
      Lists.each(items) do |item|
        write(item, limit)
        raise "array modified during dump" if Primitive.array_length(items) != length
      end
    end

    def table(pairs, limit)
      raise TypeError, "can't dump hash with default proc" if Primitive.hash_default_proc(pairs)

      default = Primitive.hash_default(pairs)
      tagged("C", Hash) if Primitive.hash_is_by_identity(pairs)
      raw(Primitive.nil?(default) ? "{" : "}")
      long(Primitive.hash_size(pairs))
      Lists.each_pair(pairs) do |key, value|
        write(Primitive.hash_is_by_identity(pairs) ? key : shared_key(key), limit)
        write(value, limit)
      end
      write(default, limit) unless Primitive.nil?(default)
    end

    # In CRuby, equal String keys of all Hashes are one object.
    def shared_key(key)
      is_copy = Primitive.string?(key) && Primitive.frozen?(key) && Primitive.string_is_bare(key) && !@objects.key?(key)
      is_copy ? Primitive.string_deduplicate(key) : key
    end

    def struct(object, limit)
      with_fields(nil, object, limit) do
        extensions(object)
        tagged("S", Primitive.class_of(object))
        members = @classes.members(object)
        long(members.size)
        members.each_with_index { |name, index| write_field(name, Primitive.slot_get(object, index), limit) }
      end
    end

    def plain(object, kind, limit)
      visible = Primitive.visible_ivar_names(object)
      has_id = !Primitive.undefined?(Primitive.ivar_get(object, :@__id))
      has_state = Primitive.ivar_names(object).size > visible.size + (has_id ? 1 : 0)
      fields = own_fields(object, has_state && kind == :object ? :opaque : kind)
      extensions(object)
      tagged("o", Primitive.class_of(object))
      long(fields.size + visible.size)
      Lists.each(fields) { |name, value| write_field(name, value, limit) }
      write_variables(object, visible, limit)
    end

    def own_fields(object, kind)
      case kind
      when :object then []
      when :range then MarshalClasses::RANGE_FIELDS.map { |name, slot| [name, Primitive.ivar_get(object, slot)] }
      when :exception then exception_fields(object)
      when :set then [[:@hash, set_table(object)]]
      when :io then raise TypeError, "instance of IO needed"
      when :match then raise TypeError, "can't dump MatchData"
      else raise TypeError, "no _dump_data is defined for class #{Convert.class_name(object)}"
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
