# autoload: Internal::RegexpTranslator
module Internal
  # What follows a backslash.
  class RegexpTranslator
    CONTROL_ESCAPES = { "t" => 9, "n" => 10, "v" => 11, "f" => 12, "r" => 13, "a" => 7, "e" => 27 }
    # Superscripts and fractions, which a boundary takes for word characters.
    LATIN_NUMBERS = "\\xb2\\xb3\\xb9\\xbc-\\xbe"
    ANCHORS = ["^", "$", "\\A", "\\z", "\\Z", "\\G", "\\K", "\\b", "\\B", "(?C1)"]

    private

    def anchor?(text) = ANCHORS.include?(text)

    def escape
      case letter = peek
      when "A", "z", "Z" then "\\#{advance}"
      when "b", "B" then word_boundary(advance == "b")
      when "G", "K", "R", "X" then special_escape(advance)
      when "k", "g" then reference_escape(advance)
      else (digit_value(letter) < 10 && decimal_reference) || set_escape || literals(escaped_codes)
      end
    end

    def special_escape(letter)
      return @backward ? "(?C1)" : "\\G" if letter == "G"
      return "\\K" if letter == "K"
      return @wide ? "\\X" : "(?>\\r\\n|.)" if letter == "X"

      @wide ? "(?>\\r\\n|[\\n-\\r\\x{85}\\x{2028}\\x{2029}])" : "(?>\\r\\n|[\\n-\\r])"
    end

    def reference_escape(letter)
      closer = name_closer
      return letter unless closer

      letter == "k" ? named_back_reference(closer) : call(closer)
    end

    # Unlike \w, a boundary knows all of Unicode's word characters.
    def word_boundary(wanted)
      return wanted ? "\\b" : "\\B" if !@wide || option?(ASCII_RANGE)

      word = "[#{UNICODE_SETS["word"]}#{LATIN_NUMBERS}]"
      wanted ? "(?(?<=#{word})(?!#{word})|(?=#{word}))" : "(?(?<=#{word})(?=#{word})|(?!#{word}))"
    end

    # \10 is an octal escape until there are ten groups.
    def decimal_reference
      return nil if peek == "0"

      start = @position
      group = number(10)
      group <= 9 || group <= group_count ? back_reference([numbered_reference(group)]) : rewind(start)
    end

    # The characters that an escape stands for. Only `\u{a b}` gives more than one.
    def escaped_codes
      return unicode_escape if accept("u")

      byte = escaped_byte
      return [code_of(advance)] unless byte

      [byte < 0x80 ? byte : multibyte_escape(byte)]
    end

    # nil, with nothing read, if the escape stands for the next character itself.
    def escaped_byte
      letter = peek || fail!("too short escape sequence")
      return octal_escape if digit_value(letter) < 8
      return advance && CONTROL_ESCAPES[letter] if CONTROL_ESCAPES.key?(letter)
      return number(16, 2) || fail!("invalid hex escape") if accept("x")
      return modified_byte("meta") | 0x80 if accept("M") && (accept("-") || fail!("too short meta escape"))
      return nil unless accept("c") || (accept("C") && (accept("-") || fail!("too short control escape")))

      byte = modified_byte("control")
      byte == 0x3f ? 0x7f : byte & 0x9f
    end

    def octal_escape
      byte = number(8, 3)
      byte > 0xff ? fail!("invalid escape code") : byte
    end

    def modified_byte(kind)
      byte = escaped_byte if accept("\\")
      return byte if byte

      character = advance
      return Primitive.string_byte(character, 0) if character && Primitive.string_is_ascii(character)

      fail!("too short #{kind} escape")
    end

    def multibyte_escape(byte)
      if @encoding == Encodings::BINARY || @encoding == Encodings::US_ASCII
        require_encoding(Encodings::BINARY)
        return byte
      end

      character = Primitive.string_from_byte(byte, @encoding)
      until Primitive.string_is_valid(character)
        fail!("invalid multibyte escape") unless Primitive.regexp_is_partial_character(character)
        fail!("too short escaped multibyte character") unless accept("\\")
        Primitive.string_append_byte(character, escaped_byte || fail!("unexpected escape sequence"))
      end
      code_of(character)
    end

    def unicode_escape
      unless accept("{")
        start = @position
        code = number(16, 4)
        return [@position == start + 4 ? unicode_code(code) : fail!("invalid Unicode escape")]
      end

      codes = []
      advance while space?(peek)
      while (start = @position) && (code = number(16))
        codes << (@position - start > 6 ? fail!("invalid Unicode range") : unicode_code(code))
        advance while space?(peek)
      end
      codes.size > 0 && accept("}") ? codes : fail!("invalid Unicode list")
    end

    def unicode_code(code)
      fail!("invalid Unicode range") if code > 0x10ffff || (code >= 0xd800 && code <= 0xdfff)
      require_encoding(Encodings::UTF_8) if code >= 0x80
      code
    end
  end
end
