# autoload: Internal::Library_json__ext__generator

module Internal
  # Writes one JSON text, as a State asks.
  class JsonWriter
    ESCAPES = { 8 => "\\b", 9 => "\\t", 10 => "\\n", 12 => "\\f", 13 => "\\r", 34 => '\\"', 47 => "\\/", 92 => "\\\\" }
    # By `script_safe` plus twice `ascii_only`. U+2028 and U+2029 start with 0xe2.
    TABLES = Array.new(4) do |index|
      ByteTable.of do |byte|
        byte < 32 || byte == 34 || byte == 92 || (index.odd? && (byte == 47 || byte == 0xe2)) || (index > 1 && byte > 127)
      end
    end
    SMALLEST_PLAIN_EXPONENT = -9
    LARGEST_PLAIN_EXPONENT = 14

    attr_reader :output

    def initialize(state)
      @state = state
      @output = Primitive.string_buffer(120, Encodings::UTF_8)
      @depth = state.depth
      @max_nesting = state.max_nesting
      @table = TABLES[(state.script_safe? ? 1 : 0) + (state.ascii_only? ? 2 : 0)]
      @indent = state.indent
      @array_nl = state.array_nl
      @object_nl = state.object_nl
      @colon = state.space_before.empty? && state.space.empty? ? ":" : "#{state.space_before}:#{state.space}"
    end

    def write(value, is_converted = false)
      kind = Primitive.class_of(value)
      if Primitive.same?(kind, String) then string(value)
      elsif Primitive.integer?(value) then raw(Primitive.integer_to_string(value, 10))
      elsif Primitive.same?(kind, Hash) then object(value)
      elsif Primitive.same?(kind, Array) then array(value)
      elsif Primitive.float?(value) then float(value)
      elsif Primitive.nil?(value) then raw("null")
      elsif Primitive.same?(value, true) then raw("true")
      elsif Primitive.same?(value, false) then raw("false")
      elsif Primitive.same?(kind, JSON::Fragment) then raw(value.json)
      elsif @state.strict? then strictly(value, is_converted)
      else foreign(value)
      end
      self
    end

    def string(text)
      text = utf8(text) unless Primitive.string_is_ascii(text)
      Primitive.string_append_byte(@output, 34)
      ByteTable.escape(@output, text, @table) { |offset| escape(text, offset) }
      Primitive.string_append_byte(@output, 34)
      self
    end

    def array(items)
      enter
      Primitive.string_append_byte(@output, 91)
      index = 0
      while index < items.size
        Primitive.string_append_byte(@output, 44) if index > 0
        new_line(@array_nl, @depth)
        write(items[index])
        index += 1
      end
      leave(@array_nl, index > 0, 93)
    end

    def object(table)
      enter
      Primitive.string_append_byte(@output, 123)
      first_kind = nil
      has_mixed_keys = false
      table.each_pair do |key, value|
        kind = Primitive.class_of(key)
        Primitive.string_append_byte(@output, 44) if first_kind
        has_mixed_keys = true unless Primitive.same?(first_kind ||= kind, kind)
        new_line(@object_nl, @depth)
        string(Primitive.symbol?(key) ? Primitive.symbol_name(key) : Primitive.same?(kind, String) ? key : key_text(key))
        raw(@colon)
        write(value)
      end
      check_keys(table) if has_mixed_keys
      leave(@object_nl, !first_kind.nil?, 125)
    end

    def float(number)
      return not_finite(number) unless number.finite?

      text = Primitive.float_to_string(number)
      size = number.abs
      raw(size == 0 || (size >= 1e-4 && size < 1e15) ? text : "#{"-" if number < 0}#{extreme_float(text.delete_prefix("-"))}")
      self
    end

    private

    def raw(text) = Primitive.string_append_slice(@output, text, 0, text.bytesize)

    def enter
      @depth += 1
      return if @depth <= @max_nesting || @max_nesting == 0

      hint = "Did you try to serialize objects with circular references?"
      raise JSON::NestingError, "nesting of #{@depth - 1} is too deep. #{hint}"
    end

    def leave(line_end, has_items, bracket)
      @depth -= 1
      new_line(line_end, @depth) if has_items && !line_end.empty?
      Primitive.string_append_byte(@output, bracket)
      self
    end

    def new_line(line_end, depth)
      raw(line_end) unless line_end.empty?
      raw(@indent) while !@indent.empty? && (depth -= 1) >= 0
    end

    def key_text(key)
      return Convert.to_s(key) if Primitive.string?(key) || !@state.strict?

      converted = @state.as_json ? @state.as_json.call(key, true) : key
      return converted.to_s if Primitive.string?(converted) || Primitive.symbol?(converted)

      raise JSON::GeneratorError.new("#{converted.inspect} not allowed as object key in JSON", converted)
    end

    def check_keys(table)
      is_allowed = @state.__send__(:allow_duplicate_key?)
      JSON.__send__(:on_mixed_keys_hash, table, is_allowed == false) unless is_allowed
    end

    def utf8(text)
      encoding = Primitive.string_encoding(text)
      if encoding == Encodings::UTF_8 || encoding == Encodings::US_ASCII
        return text if Primitive.string_is_valid(text)

        raise JSON::GeneratorError.new("source sequence is illegal/malformed utf-8", text)
      end
      relabelled = Primitive.string_copy_as(text, Encodings::UTF_8)
      return text.encode(Encoding::UTF_8) unless encoding == Encodings::BINARY && Primitive.string_is_valid(relabelled)

      Warnings.warn("JSON.generate: UTF-8 string passed as BINARY, this will raise an encoding error in json 3.0")
      relabelled
    rescue EncodingError => error
      raise JSON::GeneratorError.new(error.message, text)
    end

    def escape(text, offset)
      code = Primitive.string_codepoint(text, offset)
      length = Primitive.string_character_length(text, offset)
      if (short = ESCAPES[code]) then raw(short)
      elsif code > 0xffff then raw(format("\\u%04x\\u%04x", 0xd7c0 + (code >> 10), 0xdc00 + (code & 0x3ff)))
      elsif code < 32 || code == 0x2028 || code == 0x2029 || @state.ascii_only? then raw(format("\\u%04x", code))
      else Primitive.string_append_slice(@output, text, offset, length)
      end
      offset + length
    end

    # The json library switches to exponents at other sizes than Float#to_s does.
    def extreme_float(text)
      mantissa, _, power = text.partition("e")
      whole, _, fraction = mantissa.partition(".")
      digits = whole + fraction
      digits = digits.chop while digits.end_with?("0")
      exponent = power.to_i + whole.size - 1
      return "0.#{"0" * (-exponent - 1)}#{digits}" if exponent.between?(SMALLEST_PLAIN_EXPONENT, LARGEST_PLAIN_EXPONENT)

      "#{digits[0]}#{".#{digits[1..]}" if digits.size > 1}e#{"+" if exponent > 0}#{exponent}"
    end

    def not_finite(number)
      return raw(number.to_s) && self if @state.allow_nan?

      converted = @state.strict? && @state.as_json ? @state.as_json.call(number, false) : number
      raise JSON::GeneratorError.new("#{number} not allowed in JSON", number) if Primitive.same?(converted, number)

      write(converted, true)
    end

    def strictly(value, is_converted)
      return string(value.name) if Primitive.symbol?(value)
      return write(@state.as_json.call(value, false), true) if @state.as_json && !is_converted

      raise JSON::GeneratorError.new("#{value} not allowed in JSON", value)
    end

    def foreign(value)
      return string(value.to_s) unless Convert.responds?(value, :to_json)

      state = @state.dup
      state.depth = @depth
      text = value.to_json(state)
      Primitive.string?(text) ? raw(text) : raise(Errors.wrong_type(text, "String"))
    end
  end
end

module JSON
  module Ext
    module Generator
      class State
        def self.from_state(options) = Primitive.kind_of?(options, self) ? options : new(Primitive.hash?(options) ? options : nil)
        def self.generate(value, options, io) = new(options).generate(value, io)

        def generate(value, io = nil)
          text = JsonWriter.new(self).write(value).output
          return text if io.nil?

          io.write(text)
          io
        end

        def indent = @__indent || ""
        def space = @__space || ""
        def space_before = @__space_before || ""
        def object_nl = @__object_nl || ""
        def array_nl = @__array_nl || ""
        def as_json = @__as_json || false
        def depth = @__depth || 0
        def max_nesting = @__max_nesting || 100
        def buffer_initial_length = @__buffer_initial_length || 1024
        def check_circular? = max_nesting != 0
        def allow_nan? = @__allow_nan ? true : false
        def ascii_only? = @__ascii_only ? true : false
        def script_safe? = @__script_safe ? true : false
        def strict? = @__strict ? true : false
        alias script_safe script_safe?
        alias escape_slash script_safe?
        alias escape_slash? script_safe?
        alias strict strict?

        text = ->(value) { value && (Primitive.string?(value) ? value.dup.freeze : raise(Errors.wrong_type(value, "String"))) }
        count = ->(value) { value ? Convert.to_long(value) : 0 }
        flag = ->(value) { value ? true : false }
        SETTINGS = {
          indent: [:@__indent, text], space: [:@__space, text], space_before: [:@__space_before, text],
          object_nl: [:@__object_nl, text], array_nl: [:@__array_nl, text], depth: [:@__depth, count],
          max_nesting: [:@__max_nesting, count], buffer_initial_length: [:@__buffer_initial_length, count],
          allow_nan: [:@__allow_nan, flag], ascii_only: [:@__ascii_only, flag], strict: [:@__strict, flag],
          script_safe: [:@__script_safe, flag], escape_slash: [:@__script_safe, flag],
          as_json: [:@__as_json, ->(value) { value && value.to_proc }],
          allow_duplicate_key: [:@__allow_duplicate_key, flag]
        }
        private_constant :SETTINGS

        (SETTINGS.keys - [:allow_duplicate_key]).each do |name|
          define_method(:"#{name}=") { |value| _configure(name => value) }
        end

        private

        def allow_duplicate_key? = @__allow_duplicate_key

        def _configure(options)
          Primitive.check_frozen(self)
          options.each_pair do |name, value|
            variable, check = SETTINGS[name]
            Primitive.ivar_set(self, variable, check.call(value)) if variable
          end
          self
        end
      end

      module GeneratorMethods
        def self.__writer(state) = JsonWriter.new(State.from_state(state))

        module Object
          def to_json(state = nil) = Convert.to_s(self).to_json(State.from_state(state))
        end

        module Hash
          def to_json(state = nil) = GeneratorMethods.__writer(state).object(self).output
        end

        module Array
          def to_json(state = nil) = GeneratorMethods.__writer(state).array(self).output
        end

        module String
          def to_json(state = nil) = GeneratorMethods.__writer(state).string(self).output
        end

        %i[Integer Float TrueClass FalseClass NilClass].each do |name|
          const_set(name, Module.new { def to_json(state = nil) = GeneratorMethods.__writer(state).write(self).output })
        end
      end
    end
  end
end
