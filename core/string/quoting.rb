module Internal
  # String#inspect.
  module Quoting
    QUOTE = 34
    HASH = 35
    BACKSLASH = 92
    NEXT_LINE = 0x85

    def self.inspect(string)
      encoding = Primitive.string_encoding(string)
      size = Primitive.string_bytesize(string)
      result = Primitive.string_buffer(size + 2, Encodings.for_inspect)
      is_native = encoding == Primitive.string_encoding(result)
      has_runs = Primitive.encoding_extends_ascii(encoding)
      Primitive.string_append_byte(result, QUOTE)
      offset = 0
      while offset < size
        stop = offset
        stop = Primitive.string_skip_plain(string, offset, is_native && encoding == Encodings::UTF_8) if has_runs
        Primitive.string_append_slice(result, string, offset, stop - offset)
        offset = stop < size ? append_character(result, string, stop, is_native) : size
      end
      Primitive.string_append_byte(result, QUOTE)
      result
    end

    # Returns the offset after it.
    def self.append_character(result, string, offset, is_native)
      encoding = Primitive.string_encoding(string)
      code = Primitive.string_codepoint(string, offset)
      stop = offset + Primitive.string_character_length(string, offset)
      if code < 0 || (Primitive.encoding_is_dummy(encoding) && (code >= 32 || !short_escape(code)))
        offset.upto(stop - 1) { |at| result << byte_escape(Primitive.string_byte(string, at)) }
      elsif (escape = short_escape(code))
        result << escape
      elsif code == HASH && stop < string.bytesize && interpolates?(Primitive.string_codepoint(string, stop))
        result << "\\#"
      elsif (is_native || code < 0x80) && shows?(encoding, code)
        Primitive.string_append_codepoint(result, code)
      else
        result << code_escape(code, Primitive.encoding_is_unicode(encoding))
      end
      stop
    end

    def self.shows?(encoding, code)
      Primitive.encoding_can_print(encoding, code) && !(code == NEXT_LINE && Primitive.encoding_is_unicode(encoding))
    end

    # After a "#": "$", "@" and "{".
    def self.interpolates?(code) = code == 36 || code == 64 || code == 123

    def self.short_escape(code)
      case code
      when 10 then "\\n"
      when QUOTE then "\\\""
      when BACKSLASH then "\\\\"
      when 9 then "\\t"
      when 13 then "\\r"
      when 27 then "\\e"
      when 7 then "\\a"
      when 8 then "\\b"
      when 11 then "\\v"
      when 12 then "\\f"
      end
    end

    def self.byte_escape(byte) = "\\x#{Strings.hex(byte, 2)}"

    def self.code_escape(code, is_unicode)
      return code > 0xffff ? "\\u{#{Strings.hex(code, 1)}}" : "\\u#{Strings.hex(code, 4)}" if is_unicode

      code > 0xff ? "\\x{#{Strings.hex(code, 1)}}" : byte_escape(code)
    end
  end
end
