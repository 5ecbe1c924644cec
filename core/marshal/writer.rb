# autoload: Marshal
module Internal
  class MarshalWriter
    # Their state belongs to the running process.
    OPAQUE = %w[Proc Method UnboundMethod Binding Thread Thread::Mutex Fiber Enumerator Dir Encoding::Converter
                ObjectSpace::WeakMap ObjectSpace::WeakKeyMap Thread::Backtrace::Location StringIO].freeze

    def initialize
      @output = Primitive.string_buffer(64, Encodings::BINARY)
      @symbols = {}
      @objects = Lists.identity_table
      @object_count = 0
      @encoding_names = {}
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

    def bytes(text)
      long(Primitive.string_bytesize(text))
      raw(text)
    end

    def long(value)
      return byte(value == 0 ? 0 : (value > 0 ? value + 5 : value - 5) & 0xff) if value > -124 && value < 123
      raise ArgumentError, "long too big to dump" if value.bit_length > 32

      count = (value.bit_length + 7) / 8
      byte(value < 0 ? 256 - count : count)
      count.times { |index| byte((value >> 8 * index) & 0xff) }
    end

    def remember(object)
      @objects[object] = @object_count
      @object_count += 1
    end

    def write(object, limit)
      raise ArgumentError, "exceed depth limit" if limit == 0
      return raw(object ? "T" : (Primitive.nil?(object) ? "0" : "F")) if Convert.special?(object)
      return fixnum(object) if Primitive.fixnum?(object)
      return symbol(object) if Primitive.symbol?(object)

      index = @objects[object] or return first_occurrence(object, limit - 1)
      raw("@")
      long(index)
    end

    def first_occurrence(object, limit)
      return float(object) if Primitive.float?(object)
      return user_marshal(object, limit) if Convert.responds?(object, :marshal_dump, true)
      return user_dump(object, limit) if Convert.responds?(object, :_dump, true)

      remember(object)
      return bignum(object) if Primitive.bignum?(object)
      return mod(object, limit) if Primitive.module?(object)
      return container(object, limit) if Primitive.string?(object) || Primitive.array?(object) || Primitive.hash?(object)

      names = Lists.map(Mixins.ancestors(Primitive.class_of(object))) { |ancestor| Primitive.module_name(ancestor) }
      return container(object, limit) if names.include?("Regexp")
      return struct(object, limit) if names.include?("Struct") || names.include?("Data")

      plain(object, names, limit)
    end

    def fixnum(value)
      if value.bit_length > 30
        @object_count += 1
        return bignum(value)
      end
      raw("i")
      long(value)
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
      return "nan" if value.nan?
      return value < 0 ? "-inf" : "inf" if value.infinite?
      return value.to_s.delete_suffix(".0") if value == 0

      mantissa, exponent = value.abs.to_s.split("e")
      whole, fraction = mantissa.split(".")
      digits = "#{whole}#{fraction}"
      point = whole.size + exponent.to_i - digits.index(/[1-9]/)
      "#{"-" if value < 0}#{place_point(digits.gsub(/\A0+|0+\z/, ""), point)}"
    end

    def place_point(digits, point)
      return "#{digits[0]}#{".#{digits[1..]}" if digits.size > 1}e#{point - 1}" if point < -3 || point > digits.size
      return "0.#{"0" * -point}#{digits}" if point <= 0

      point == digits.size ? digits : "#{digits[0, point]}.#{digits[point..]}"
    end

    def symbol(name)
      if (index = @symbols[name])
        raw(";")
        return long(index)
      end
      @symbols[name] = @symbols.size
      text = Primitive.symbol_name(name)
      fields = Primitive.string_is_ascii(text) ? [] : encoding_fields(text)
      with_fields(fields, -1) do
        raw(":")
        bytes(text)
      end
    end

    def encoding_fields(text)
      case (index = Primitive.string_encoding(text))
      when Encodings::BINARY then []
      when Encodings::UTF_8 then [[:E, true]]
      when Encodings::US_ASCII then [[:E, false]]
      else [[:encoding, @encoding_names[index] ||= Encodings.at(index).name.b]]
      end
    end

    def variables(object)
      Primitive.ivar_names(object).filter_map do |name|
        [name, Primitive.ivar_get(object, name)] unless Primitive.hidden_name?(name)
      end
    end

    def with_fields(fields, limit)
      raw("I") unless fields.empty?
      yield
      write_fields(fields, limit) unless fields.empty?
    end

    def write_fields(fields, limit)
      long(fields.size)
      fields.each do |name, value|
        symbol(name)
        write(value, name == :E || name == :encoding ? -1 : limit)
      end
    end

    def path(mod, kind = Primitive.class?(mod) ? "class" : "module")
      name = Convert.module_name(mod)
      raise TypeError, "can't dump anonymous #{kind} #{name}" if name.start_with?("#")
      raise TypeError, "#{name} can't be referred to" unless Primitive.same?(MarshalReader.resolve(name), mod)

      name
    end

    def mod(object, limit)
      raise TypeError, "singleton class can't be dumped" if Primitive.singleton_class?(object)

      name = path(object)
      with_fields(name.ascii_only? ? [] : encoding_fields(name), limit) do
        raw(Primitive.class?(object) ? "c" : "m")
        bytes(name)
      end
    end

    def tagged(tag, mod)
      raw(tag)
      symbol(path(mod, "class").to_sym)
    end

    def extensions(object)
      klass = Primitive.dispatch_class(object)
      if Primitive.singleton_class?(klass)
        is_changed = !Primitive.module_methods(klass).empty? || !variables(klass).empty?
        raise TypeError, "singleton can't be dumped" if is_changed

        Lists.each(Primitive.module_chain(klass)) { |mod| tagged("e", mod) unless Primitive.same?(mod, klass) }
      end
      klass = Primitive.class_of(object)
      Primitive.module_chain(klass).take_while { |mod| !Primitive.same?(mod, klass) }.each { |mod| tagged("e", mod) }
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

      with_fields(encoding_fields(text) + variables(text), limit) do
        tagged("u", Primitive.class_of(object))
        bytes(text)
      end
      remember(object)
    end

    def container(object, limit)
      base = [String, Array, Hash].find { |klass| Primitive.kind_of?(object, klass) } || Regexp
      text = base == Regexp ? Regexp.instance_method(:source).bind_call(object) : object
      fields = Primitive.string?(text) ? encoding_fields(text) : []
      fields << [:K, true] if base == Hash && Primitive.hash_is_ruby2_keywords(object)
      with_fields(fields + variables(object), limit) do
        extensions(object)
        tagged("C", Primitive.class_of(object)) unless Primitive.same?(Primitive.class_of(object), base)
        next array(object, limit) if base == Array
        next table(object, limit) if base == Hash

        raw(base == String ? '"' : "/")
        bytes(text)
        byte(Regexp.instance_method(:options).bind_call(object) & 0xff) if base == Regexp
      end
    end

    def array(items, limit)
      length = Primitive.array_length(items)
      raw("[")
      long(length)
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
        write(key, limit)
        write(value, limit)
      end
      write(default, limit) unless Primitive.nil?(default)
    end

    def struct(object, limit)
      with_fields(variables(object), limit) do
        extensions(object)
        tagged("S", Primitive.class_of(object))
        members = MarshalReader.members(object)
        write_fields(members.each_with_index.map { |name, index| [name, Primitive.slot_get(object, index)] }, limit)
      end
    end

    def plain(object, ancestor_names, limit)
      fields = own_fields(object, ancestor_names) + variables(object)
      extensions(object)
      tagged("o", Primitive.class_of(object))
      write_fields(fields, limit)
    end

    def own_fields(object, ancestor_names)
      return MarshalFields::RANGE.map { |name, slot| [name, Primitive.ivar_get(object, slot)] } if Range === object
      return exception_fields(object) if Exception === object
      return [[:@hash, set_table(object)]] if ancestor_names.include?("Set")
      raise TypeError, "instance of IO needed" if ancestor_names.include?("IO")
      raise TypeError, "can't dump MatchData" if ancestor_names.include?("MatchData")

      has_state = Primitive.ivar_names(object).any? { |name| name != :@__id && Primitive.hidden_name?(name) }
      return [] unless has_state || ancestor_names.intersect?(OPAQUE)

      raise TypeError, "no _dump_data is defined for class #{Convert.class_name(object)}"
    end

    def set_table(set)
      table = set.compare_by_identity? ? Lists.identity_table : {}
      set.each { |item| table[item] = true }
      table
    end

    def exception_fields(exception)
      details = MarshalFields::EXCEPTION.drop(2).filter_map do |name, variable|
        value = Primitive.ivar_get(exception, variable)
        [name, value] unless Primitive.undefined?(value) || (name == :receiver && NameError === exception)
      end
      [[:mesg, exception.__message], [:bt, exception.__backtrace], *details]
    end
  end
end
