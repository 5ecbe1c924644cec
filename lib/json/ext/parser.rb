# autoload: Internal::Library_json__ext__parser

module Internal
  # Reads one JSON text.
  class JsonReader
    QUOTE = 34
    BACKSLASH = 92
    LONGEST_FRAGMENT = 32
    LONGEST_FIXNUM = 18
    NOT_SPACE = ByteTable.of { |byte| byte != 32 && byte != 10 && byte != 13 && byte != 9 }
    NOT_DIGIT = ByteTable.of { |byte| byte < 48 || byte > 57 }
    NOT_PLAIN = ByteTable.of { |byte| byte < 32 || byte == QUOTE || byte == BACKSLASH }
    ESCAPES = { 34 => 34, 47 => 47, 92 => 92, 98 => 8, 102 => 12, 110 => 10, 114 => 13, 116 => 9 }

    def initialize(source, options)
      @source = utf8(Convert.to_str(source))
      @position = 0
      @depth = 0
      @max_nesting = options.key?(:max_nesting) ? options[:max_nesting] || 0 : 100
      raise Errors.wrong_type(@max_nesting, "Integer") unless Primitive.integer?(@max_nesting)

      @options = options
      @symbolizes = options[:symbolize_names]
      @freezes = options[:freeze]
      @on_load = options[:on_load]
    end

    def read
      result = value(peek)
      fail_at("unexpected token at end of stream %s") if peek
      result
    end

    private

    def utf8(source)
      encoding = Primitive.string_encoding(source)
      is_raw = encoding == Encodings::UTF_8 || encoding == Encodings::BINARY
      is_raw ? Primitive.string_copy_as(source, Encodings::UTF_8) : source.encode(Encoding::UTF_8)
    end

    # The next byte that is not space or comment, or nil.
    def peek
      byte = @source.getbyte(@position)
      return byte if byte && byte > 47

      byte = @source.getbyte(@position = Primitive.string_scan_until(@source, @position, NOT_SPACE))
      byte == 47 ? skip_comment : byte
    end

    def skip_comment
      while @source.getbyte(@position) == 47
        case @source.getbyte(@position + 1)
        when 47
          stop = Primitive.string_find_byte(@source, 10, @position)
          @position = stop < 0 ? @source.bytesize : stop + 1
        when 42
          stop = Primitive.string_find(@source, "*/", @position + 2)
          fail_at("unterminated comment, expected closing '*/'") if stop < 0
          @position = stop + 2
        else fail_at("unexpected token %s")
        end
        @position = Primitive.string_scan_until(@source, @position, NOT_SPACE)
      end
      @source.getbyte(@position)
    end

    def value(byte)
      result =
        if byte == QUOTE then @freezes ? -string : string
        elsif byte == 123 then object
        elsif byte == 91 then array
        elsif byte.nil? then fail_at("unexpected end of input")
        elsif (byte >= 48 && byte <= 57) || byte == 45 then number
        else word(byte)
        end
      @on_load ? @on_load.call(result) : result
    end

    def word(byte)
      case byte
      when 116 then literal("true", true)
      when 102 then literal("false", false)
      when 110 then literal("null", nil)
      when 78 then not_finite("NaN", Float::NAN)
      when 73 then not_finite("Infinity", Float::INFINITY)
      else fail_at("unexpected character: %s")
      end
    end

    def literal(text, result)
      fail_at("unexpected token %s") unless Primitive.string_has_bytes_at(@source, @position, text)
      @position += text.bytesize
      result
    end

    def not_finite(text, result) = @options[:allow_nan] ? literal(text, result) : fail_at("unexpected token %s")

    def enter
      @position += 1
      @depth += 1
      raise JSON::NestingError, "nesting of #{@depth} is too deep" if @depth > @max_nesting && @max_nesting != 0

      peek
    end

    def leave(container)
      @position += 1
      @depth -= 1
      @freezes ? Primitive.freeze(container) : container
    end

    def array
      items = []
      byte = enter
      until byte == 93 && (items.empty? || @options[:allow_trailing_comma])
        items << value(byte)
        break if (byte = peek) == 93

        fail_at("expected ',' or ']' after array value") unless byte == 44
        @position += 1
        byte = peek
      end
      leave(items)
    end

    def object
      table = {}
      start = @position
      byte = enter
      until byte == 125 && (table.empty? || @options[:allow_trailing_comma])
        fail_at(table.empty? ? "expected object key, got %s" : "expected object key, got: %s") unless byte == QUOTE
        name = key
        fail_at("expected ':' after object key") unless peek == 58
        @position += 1
        size = table.size
        table[name] = value(peek)
        duplicate(name, start) if table.size == size
        break if (byte = peek) == 125

        fail_at("expected ',' or '}' after object value, got: %s") unless byte == 44
        @position += 1
        byte = peek
      end
      leave(table)
    end

    def duplicate(name, start)
      message = "duplicate key #{name.to_s.inspect}"
      if !@options.key?(:allow_duplicate_key)
        advice = "This will raise an error in json 3.0 unless enabled via `allow_duplicate_key: true`"
        return unless Warnings.enabled?(:deprecated)

        JSON.deprecation_warning("detected #{message} in JSON object. #{advice} at line %d column %d" % place(start))
      elsif !@options[:allow_duplicate_key]
        fail_with(message, start)
      end
    end

    def key
      start = @position + 1
      stop = Primitive.string_scan_until(@source, start, NOT_PLAIN)
      if @source.getbyte(stop) == QUOTE
        @position = stop + 1
        name = Primitive.string_intern_slice(@source, start, stop - start)
      else
        name = escaped_string(start, stop)
      end
      name = name.to_sym if @symbolizes
      @on_load ? @on_load.call(name) : name
    end

    def string
      start = @position + 1
      stop = Primitive.string_scan_until(@source, start, NOT_PLAIN)
      return escaped_string(start, stop) unless @source.getbyte(stop) == QUOTE

      @position = stop + 1
      Primitive.string_byteslice(@source, start, stop - start)
    end

    def escaped_string(start, stop)
      text = Primitive.string_buffer(stop - start + 16, Encodings::UTF_8)
      until (byte = @source.getbyte(stop)) == QUOTE
        fail_at('unexpected end of input, expected closing "', @source.bytesize) if byte.nil?
        Primitive.string_append_slice(text, @source, start, stop - start)
        start = byte == BACKSLASH ? escape(text, stop) : control_character(text, stop)
        stop = Primitive.string_scan_until(@source, start, NOT_PLAIN)
      end
      Primitive.string_append_slice(text, @source, start, stop - start)
      @position = stop + 1
      text
    end

    def control_character(text, offset)
      fail_at("invalid ASCII control character in string: %s", offset) unless @options[:allow_control_characters]
      Primitive.string_append_byte(text, @source.getbyte(offset))
      offset + 1
    end

    # Appends what the escape at `offset` means, and returns the offset after it.
    def escape(text, offset)
      letter = @source.getbyte(offset + 1)
      return unicode_escape(text, offset) if letter == 117

      fail_at('unexpected end of input, expected closing "', @source.bytesize) if letter.nil?
      Primitive.string_append_byte(text, ESCAPES[letter] || fail_at("invalid escape character in string: %s", offset))
      offset + 2
    end

    def unicode_escape(text, offset)
      code = code_unit(offset)
      if code & 0xfc00 == 0xd800
        fail_at("incomplete surrogate pair at %s", offset) unless Primitive.string_has_bytes_at(@source, offset + 6, "\\u")
        low = code_unit(offset + 6)
        fail_at("invalid surrogate pair at %s", offset) unless low & 0xfc00 == 0xdc00
        code = 0x10000 + ((code & 0x3ff) << 10) + (low & 0x3ff)
      end
      unless Primitive.string_append_codepoint(text, code)
        [0xed, 0x80 | (code >> 6 & 0x3f), 0x80 | (code & 0x3f)].each { Primitive.string_append_byte(text, it) }
      end
      offset + (code > 0xffff ? 12 : 6)
    end

    def code_unit(offset)
      code = 0
      index = offset + 1
      while (index += 1) < offset + 6
        byte = @source.getbyte(index) || 0
        digit = byte >= 48 && byte <= 57 ? byte - 48 : (byte | 32) - 87
        is_hex = digit >= 10 ? digit <= 15 && byte >= 65 : byte >= 48 && byte <= 57
        fail_at("incomplete unicode character escape sequence at %s", offset) unless is_hex
        code = code << 4 | digit
      end
      code
    end

    def number
      start = @position
      first = @source.getbyte(start) == 45 ? start + 1 : start
      return not_finite("-Infinity", -Float::INFINITY) if @source.getbyte(first) == 73

      whole = stop = digits(first)
      fail_at("invalid number: %s") if whole > first + 1 && @source.getbyte(first) == 48
      stop = digits(stop + 1) if @source.getbyte(stop) == 46
      if (byte = @source.getbyte(stop)) == 101 || byte == 69
        byte = @source.getbyte(stop += 1)
        stop = digits(byte == 43 || byte == 45 ? stop + 1 : stop)
      end
      @position = stop
      return small_integer(first, stop, first > start) if stop == whole && stop - first <= LONGEST_FIXNUM

      text = Primitive.string_byteslice(@source, start, stop - start)
      stop == whole ? Primitive.integer_parse(text, 10, false) : decimal(text)
    end

    def digits(start)
      stop = Primitive.string_scan_until(@source, start, NOT_DIGIT)
      stop > start ? stop : fail_at("invalid number: %s")
    end

    def small_integer(offset, stop, is_negative)
      result = 0
      while offset < stop
        result = result * 10 + Primitive.string_byte(@source, offset) - 48
        offset += 1
      end
      is_negative ? -result : result
    end

    def decimal(text)
      kind = @options[:decimal_class]
      if kind.nil? || Primitive.same?(kind, Float) then Primitive.float_parse(text, false)
      elsif kind.respond_to?(:try_convert) then kind.try_convert(text)
      elsif kind.respond_to?(:new) then kind.new(text)
      else Kernel.__send__(kind.name.rpartition("::").last, text)
      end
    end

    # `%s` in the message stands for the text at the offset.
    def fail_at(message, offset = @position)
      fragment = @source.byteslice(offset, LONGEST_FRAGMENT).b.tr("\t\r\n\0", "    ").partition(" ").first
      fragment = fragment.force_encoding(Encoding::UTF_8).scrub("")
      before, mark, after = message.partition("%s")
      shown = mark.empty? ? "" : offset >= @source.bytesize ? "EOF" : "'#{fragment}'"
      fail_with("#{before}#{shown}#{after}", offset)
    end

    def fail_with(message, offset)
      line, column = place(offset)
      error = JSON::ParserError.new("#{message} at line #{line} column #{column}")
      Primitive.ivar_set(error, :@line, line)
      Primitive.ivar_set(error, :@column, column)
      raise error
    end

    def place(offset)
      before = @source.byteslice(0, offset).b
      [before.count("\n") + 1, offset - (before.rindex("\n") || -1)]
    end
  end
end

module JSON
  module Ext
    class ParserConfig
      def initialize(options)
        raise Errors.wrong_type(options, "Hash") unless options.nil? || Primitive.hash?(options)

        @__options = options ? options.dup : {}
      end

      def parse(source) = JsonReader.new(source, @__options).read
    end

    class Parser
      def self.parse(source, options) = ParserConfig.new(options).parse(source)
    end
  end
end
