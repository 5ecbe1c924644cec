# autoload: Internal::Symbols
module Internal
  module Symbols
    OPERATORS = %i[+ - * / % ** +@ -@ ~ ! != !~ == === =~ <=> < <= > >= << >> & | ^ [] []= `].freeze
    SPECIAL_GLOBALS = "~*$?!@/\\;,.=:<>\"&`'+0"

    # For a name that is not ASCII. CRuby checks only some encodings.
    def self.from_text(name)
      return :"" if Primitive.string_is_empty(name)

      encoding = Primitive.string_encoding(name)
      if Primitive.string_is_valid(name) || encoding == Encodings::US_ASCII || !Strings.extends_ascii?(name)
        return Primitive.symbol_from_string(name)
      end

      raise EncodingError, "invalid symbol in encoding #{Encodings.name(encoding)} :#{Quoting.inspect(name)}"
    end

    def self.inspect(symbol)
      name = Primitive.symbol_name(symbol)
      text = literal?(symbol, name) ? name : Quoting.inspect(name)
      result = Primitive.string_buffer(Primitive.string_bytesize(text) + 1, Primitive.string_encoding(text))
      Primitive.string_append_byte(result, 58)
      result << text
    end

    # Whether Hash#inspect may show it as `key:` with no quotes.
    def self.simple_key?(symbol)
      name = Primitive.symbol_name(symbol)
      showable?(name) && word?(name, 0, "?!")
    end

    def self.literal?(symbol, name)
      return false unless showable?(name)

      case Primitive.string_byte_at(name, 0)
      when 36 then global?(name)
      when 64 then word?(name, Primitive.string_byte_at(name, 1) == 64 ? 2 : 1, "")
      else word?(name, 0, "?!=") || OPERATORS.include?(symbol)
      end
    end

    def self.showable?(name)
      return true if Primitive.string_is_ascii(name)

      encoding = Primitive.string_encoding(name)
      return false unless encoding == Encodings.for_inspect && Primitive.string_is_valid(name)

      name.__each_codepoint { |code| return false unless Primitive.encoding_can_print(encoding, code) }
      true
    end

    def self.global?(name)
      second = Primitive.string_byte_at(name, 1) or return false
      size = Primitive.string_bytesize(name)
      return size == 2 if Primitive.string_find_byte(SPECIAL_GLOBALS, second, 0) >= 0
      return Primitive.string_length(name) == 3 && word_byte?(Primitive.string_byte(name, 2)) if second == 45

      digit?(second) ? Primitive.string_count_selected(name, ["0-9"]) == size - 1 : word?(name, 1, "")
    end

    # Whether an identifier starts at this offset and fills the rest, but for at most one of the endings.
    def self.word?(name, start, endings)
      size = Primitive.string_bytesize(name)
      offset = start
      while offset < size && word_byte?(Primitive.string_byte(name, offset))
        offset += Primitive.string_character_length(name, offset)
      end
      return false if offset == start || digit?(Primitive.string_byte(name, start))

      return true if offset == size

      offset == size - 1 && Primitive.string_find_byte(endings, Primitive.string_byte(name, offset), 0) >= 0
    end

    def self.digit?(byte) = byte >= 48 && byte <= 57
    def self.word_byte?(byte) = ((byte | 32) >= 97 && (byte | 32) <= 122) || byte == 95 || byte >= 0x80 || digit?(byte)
  end
end
