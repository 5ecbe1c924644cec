# autoload: Internal::RegexpParser
module Internal
  # What follows a backslash.
  class RegexpParser
    CONTROL_ESCAPES = { t: 9, n: 10, v: 11, f: 12, r: 13, a: 7, e: 27 }
    ANCHORS = { A: :text_start, z: :text_end, Z: :last_line_end, G: :search_start, K: :keep }

    private

    # nil, with nothing read, if the escape stands for characters.
    def escape
      case letter = peek
      when :A, :z, :Z, :G, :K then anchor(ANCHORS[advance])
      when :b, :B then Boundary.new(NamedSet.new("\\w", false, option?(ASCII_RANGE)), advance == :b)
      when :R then advance && LINE_BREAK
      when :X then advance && Grapheme.new
      when :k, :g then reference_escape(letter)
      when :p, :P then (set = property) && ignores_case? && set.name != "ascii" ? caseless_property(set) : set
      else digit_value < 10 ? decimal_reference : shorthand
      end
    end

    def anchor(kind)
      @has_keep = true if kind == :keep
      @has_search_start = true if kind == :search_start
      Anchor.new(kind)
    end

    def reference_escape(letter)
      @position += 1
      closer = name_closer
      return letter == :k ? back_reference(*groups_and_level(closer)) : call(closer) if closer

      warn(letter == :k ? "invalid back reference" : "invalid subexp call")
      rewind(@position - 1)
    end

    # \10 is an octal escape until there are ten groups.
    def decimal_reference
      return nil if peek == :"0"

      start = @position
      group = number(10)
      group <= 9 || group < @groups.size ? back_reference([numbered_reference(group)], nil) : rewind(start)
    end

    # The characters that an escape stands for. Only `\u{a b}` gives more than one.
    def escaped_codes
      return unicode_escape if accept(:u)

      byte = escaped_byte
      return [byte < 0x80 ? byte : multibyte_escape(byte)] if byte

      is_unknown = Bounds.within?(digit_value, 10, 35) && !%i[k g p P].include?(peek)
      warn("Unknown escape \\#{peek} is ignored") if is_unknown && Warnings.verbose?
      [take_code]
    end

    # nil, with nothing read, if the escape stands for the next character itself.
    def escaped_byte
      letter = peek || misspelled!("too short escape sequence")
      return nil if digit_value == 36
      return octal_escape if digit_value < 8
      return advance && CONTROL_ESCAPES[letter] if CONTROL_ESCAPES.key?(letter)
      return number(16, 2) || misspelled!("invalid hex escape") if accept(:x)

      modified_byte(false, false) if letter == :M || letter == :C || letter == :c
    end

    def octal_escape
      byte = number(8, 3)
      byte > 0xff ? misspelled!("invalid escape code") : byte
    end

    # \M-x, \C-x and \cx, of which the first may be combined with either of the others.
    def modified_byte(has_meta, has_control)
      letter = advance
      is_meta = letter == :M
      misspelled!("duplicate #{is_meta ? "meta" : "ctrl"} prefix escape") if is_meta ? has_meta : has_control
      is_whole = (letter == :c || accept(:-)) && peek && peek != :other
      misspelled!(is_meta ? "too short meta escape" : "too short escape sequence") unless is_whole

      byte = accept(:"\\") ? modified_escape(has_meta || is_meta, has_control || !is_meta) : take_code
      is_meta ? byte | 0x80 : byte & 0x9f
    end

    def modified_escape(has_meta, has_control)
      return modified_byte(has_meta, has_control) if peek == :M || peek == :C || peek == :c

      accept(:"\\") ? 0x5c : escaped_byte || misspelled!("unexpected escape sequence")
    end

    def multibyte_escape(byte)
      if @encoding == Encodings::BINARY || @encoding == Encodings::US_ASCII
        require_encoding(Encodings::BINARY)
        return byte
      end

      character = Primitive.string_from_byte(byte, @encoding)
      until Primitive.string_is_valid(character)
        misspelled!("invalid multibyte escape") unless Primitive.regexp_is_partial_character(character)
        misspelled!("too short escaped multibyte character") unless accept(:"\\")
        Primitive.string_append_byte(character, escaped_byte || misspelled!("unexpected escape sequence"))
      end
      require_encoding(@encoding)
      Primitive.string_codepoint(character, 0)
    end

    def unicode_escape
      misspelled!("too short escape sequence") unless peek
      unless accept(:"{")
        start = @position
        code = number(16, 4)
        return [@position == start + 4 ? unicode_code(code) : misspelled!("invalid Unicode escape")]
      end

      codes = []
      advance while space?
      while (start = @position) && (code = number(16))
        codes << (@position - start > 6 ? misspelled!("invalid Unicode range") : unicode_code(code))
        advance while space?
      end
      codes.size > 0 && accept(:"}") ? codes : misspelled!("invalid Unicode list")
    end

    def unicode_code(code)
      misspelled!("invalid Unicode range") if code > 0x10ffff || (code >= 0xd800 && code <= 0xdfff)
      require_encoding(Encodings::UTF_8) if code >= 0x80
      code
    end
  end
end
