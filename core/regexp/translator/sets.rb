# autoload: Internal::RegexpTranslator
module Internal
  # Character classes, POSIX brackets and properties. Each result can stand alone or inside another class.
  class RegexpTranslator
    UNICODE_SETS = {
      "alpha" => "\\p{Alphabetic}",
      "alnum" => "\\p{Alphabetic}\\p{Nd}",
      "upper" => "\\p{Uppercase}",
      "lower" => "\\p{Lowercase}",
      "digit" => "\\p{Nd}",
      "xdigit" => "[:xdigit:]",
      "ascii" => "[:ascii:]",
      "space" => "\\p{White_Space}",
      "blank" => "\\p{Zs}\\t",
      "cntrl" => "\\p{Cc}",
      "punct" => "\\p{P}[:punct:]",
      "graph" => "[^\\p{White_Space}\\p{Cc}\\p{Cn}]",
      "print" => "[^\\p{Cc}\\p{Cn}]",
      "word" => "\\w\\p{Alphabetic}\\p{M}\\p{Nd}\\p{Pc}\\p{Join_Control}"
    }
    SHORTHANDS = { "d" => "digit", "D" => "digit", "s" => "space", "S" => "space", "w" => "word", "W" => "word" }

    private

    def set_escape
      letter = peek
      return nil unless letter
      return advance == "h" ? "[0-9A-Fa-f]" : "[^0-9A-Fa-f]" if letter == "h" || letter == "H"
      return property(advance == "P") if (letter == "p" || letter == "P") && peek(1) == "{"

      name = SHORTHANDS[letter]
      return nil unless name

      advance
      option?(UNICODE_RANGE) ? named_set(name, Primitive.string_byte(letter, 0) < 0x60, @wide) : "\\#{letter}"
    end

    def named_set(name, negated, unicode)
      members = unicode ? UNICODE_SETS[name] : "[:#{name}:]"
      members = "\\p{Cased}" if unicode && option?(Regexp::IGNORECASE) && (name == "upper" || name == "lower")
      negated ? "[^#{members}]" : "[#{members}]"
    end

    def property(negated)
      advance
      negated = !negated if accept("^")
      written = text_until("}") || fail!("invalid character property name {}")
      name = written.downcase(:ascii).delete(" _-")
      require_encoding(@encoding) unless @required_encoding || @encoding == Encodings::US_ASCII
      has_unicode = @encoding != Encodings::BINARY && @encoding != Encodings::US_ASCII
      return named_set(name, negated, @wide) if UNICODE_SETS.key?(name) && !(name == "punct" && has_unicode)

      members = (has_unicode && RegexpProperties.members(name)) || fail!("invalid character property name {#{written}}")
      negated ? "[^#{members}]" : "[#{members}]"
    end

    # `a&&b` is written as "neither not a nor not b", as PCRE2 10.47 fails on its own `&&` beside a lookbehind.
    def character_class
      negated = accept("^")
      operands = [leading_bracket]
      until accept("]")
        if peek == "&" && peek(1) == "&"
          rewind(@position + 2)
          operands << +""
        else
          operands[-1] << class_item
        end
      end
      return "[#{"^" if negated}#{operands[0]}]" if operands.size == 1

      "[#{"^" unless negated}#{operands.map { |members| members.empty? ? "\\s\\S" : "[^#{members}]" }.join}]"
    end

    # `]` is a member when it comes first.
    def leading_bracket
      return +"" unless peek == "]"

      fail!("empty char-class") unless @characters[@position + 1..].include?("]")
      warn("character class has ']' without escape")
      +class_item
    end

    def class_item
      bracket = accept("[")
      lows = bracket ? posix_bracket || (return character_class) : class_member
      return range_follows? ? fail!("unmatched range specifier in char-class") : lows if Primitive.string?(lows)

      highs = range_follows? ? advance && ((accept("[") && posix_bracket) || class_member) : nil
      return literals(lows) unless highs

      fail!("char-class value at end of range") if Primitive.string?(highs)
      range = character_range(lows.pop, highs.shift)
      "#{range}#{literals(lows + highs)}"
    end

    def range_follows?
      return false unless peek == "-" && (last = peek(1))

      last != "]" && (last != "[" || peek(2) == ":") && !(last == "&" && peek(2) == "&")
    end

    # A set's text, or an Array of characters' numbers.
    def class_member
      character = advance || fail!("premature end of char-class")
      return [code_of(character)] unless character == "\\"

      accept("b") ? [8] : set_escape || escaped_codes
    end

    def character_range(low, high)
      return legacy_range(low, high) if high >= 0x80 && WideSubject.legacy?(@required_encoding)

      low <= high ? "#{literal(low)}-#{literal(high)}" : fail!("empty range in char class")
    end

    # Other encodings do not keep Unicode's order.
    def legacy_range(low, high)
      codes = WideSubject.between(low, high, @encoding)
      fail!("empty range in char class") if codes.empty?
      codes.sort.slice_when { |code, following| following > code + 1 }.map do |run|
        run.size == 1 ? literal(run[0]) : "#{literal(run[0])}-#{literal(run[-1])}"
      end.join
    end

    def posix_bracket
      start = @position
      return nil unless accept(":")

      negated = accept("^")
      name = +""
      name << advance while digit_value(peek) < 36
      return rewind(start) unless accept(":") && accept("]")

      fail!("invalid POSIX bracket type") unless UNICODE_SETS.key?(name)
      # Each letter has a case that is in the complement.
      return "[\\s\\S]" if negated && option?(Regexp::IGNORECASE) && (name == "upper" || name == "lower")

      named_set(name, negated, @wide && !option?(ASCII_RANGE))
    end
  end
end
