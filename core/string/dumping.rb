# autoload: Internal::Dumping
module Internal
  # String#dump, and an instance for each call of String#undump.
  class Dumping
    ESCAPED = "nrtfvbae\\\"#".bytes.zip("\n\r\t\f\v\b\a\e\\\"#".bytes).to_h.freeze
    MALFORMED = "invalid dumped string; not wrapped with '\"' nor '\"...\".force_encoding(\"...\")' form"

    def self.dump(string)
      encoding = Primitive.string_encoding(string)
      extends_ascii = Primitive.encoding_extends_ascii(encoding)
      size = Primitive.string_bytesize(string)
      result = Primitive.string_buffer(size + 2, extends_ascii ? encoding : Encodings::BINARY) << "\""
      offset = 0
      while offset < size
        stop = Primitive.string_skip_plain(string, offset, false)
        Primitive.string_append_slice(result, string, offset, stop - offset)
        offset = stop < size ? append_escape(result, string, stop) : size
      end
      result << "\""
      extends_ascii ? result : result << ".dup.force_encoding(\"#{Encodings.name(encoding)}\")"
    end

    # Returns the offset after what it escaped.
    def self.append_escape(result, string, offset)
      byte = Primitive.string_byte(string, offset)
      is_unicode = byte >= 0x80 && Primitive.string_encoding(string) == Encodings::UTF_8
      code = is_unicode ? Primitive.string_codepoint(string, offset) : -1
      if code >= 0
        result << Quoting.code_escape(code, true)
        return offset + Primitive.string_character_length(string, offset)
      end

      result << if byte == Quoting::HASH
                  Quoting.interpolates?(Primitive.string_byte_at(string, offset + 1)) ? "\\#" : "#"
                else
                  Quoting.short_escape(byte) || Quoting.byte_escape(byte)
                end
      offset + 1
    end

    def self.undump(string)
      Strings.check_extends_ascii(string)
      raise "non-ASCII character detected" unless Primitive.string_is_ascii(string)
      raise "string contains null byte" if Primitive.string_find_byte(string, 0, 0) >= 0
      raise MALFORMED if Primitive.string_bytesize(string) < 2 || Primitive.string_byte(string, 0) != Quoting::QUOTE

      new(string).read
    end

    def initialize(string)
      @string = string
      @offset = 1
      @result = Strings.empty_like(string)
      @has_unicode = @has_binary = false
    end

    def read
      until (byte = take or raise "unterminated dumped string") == Quoting::QUOTE
        byte == Quoting::BACKSLASH ? read_escape : Primitive.string_append_byte(@result, byte)
      end
      read_encoding if peek
      @result
    end

    private

    def peek = Primitive.string_byte_at(@string, @offset)
    def take = Primitive.string_byte_at(@string, (@offset += 1) - 1)

    def skip?(text)
      Primitive.string_has_bytes_at(@string, @offset, text) && (@offset += text.bytesize)
    end

    def read_escape
      letter = take or raise "invalid escape"
      case letter
      when 117 then read_unicode
      when 120
        byte = read_hex(2, 2) or raise "invalid hex escape"
        @has_binary ||= byte >= 0x80
        Primitive.string_append_byte(@result, byte)
      else
        Primitive.string_append_byte(@result, Quoting::BACKSLASH) unless ESCAPED.key?(letter)
        Primitive.string_append_byte(@result, ESCAPED[letter] || letter)
      end
      raise "hex escape and Unicode escape are mixed" if @has_unicode && @has_binary
    end

    def read_unicode
      @has_unicode = true
      Primitive.string_set_encoding(@result, Encodings::UTF_8)
      return append_unicode(read_hex(4, 4)) unless skip?("{")

      until skip?("}")
        byte = peek or raise "unterminated Unicode escape"
        byte == 32 || (byte >= 9 && byte <= 13) ? take : append_unicode(read_hex(1, 7, 6))
      end
    end

    def append_unicode(code)
      raise "invalid Unicode escape" unless code
      raise "invalid Unicode codepoint (too large)" if code > 0x10ffff
      raise "invalid Unicode codepoint" unless Primitive.string_append_codepoint(@result, code)
    end

    def read_hex(fewest, most_read, most = most_read)
      number = count = 0
      while count < most_read && (digit = Strings.hex_digit(peek))
        number = (number << 4) | digit
        count += 1
        @offset += 1
      end
      number if count >= fewest && count <= most
    end

    def read_encoding
      skip?(".dup")
      raise MALFORMED unless skip?(".force_encoding(\"")
      raise "dumped string contained Unicode escape but used force_encoding" if @has_unicode

      stop = Primitive.string_find(@string, "\"", @offset)
      raise MALFORMED unless stop >= 0 && Primitive.string_equal(Strings.from(@string, stop), "\")")

      encoding = Encodings.named(Strings.between(@string, @offset, stop))
      raise "dumped string has unknown encoding name" unless encoding

      Primitive.string_set_encoding(@result, encoding)
    end
  end
end
