# autoload: Internal::RegexpParser
module Internal
  # Moving through the pattern's characters. Each has a token: a Symbol for one in ASCII, and :other for the rest.
  class RegexpParser
    TOKENS = Array.new(0x80) { |code| Primitive.string_from_byte(code, Encodings::US_ASCII).to_sym }

    private

    def read(source)
      @codes = source.codepoints
      @tokens = TOKENS.values_at(*@codes) if @codes.size < 1000 && Primitive.string_is_ascii(source)
      @tokens ||= Lists.map(@codes) { |code| code < 0x80 ? TOKENS[code] : :other }
      @position = 0
    end

    def peek = @tokens[@position]
    def peek_at(ahead) = @tokens[@position + ahead]
    def advance = @tokens[(@position += 1) - 1]
    def accept(token) = @tokens[@position] == token && (@position += 1)

    def take_code
      code = @codes[(@position += 1) - 1]
      require_encoding(@encoding) if code >= 0x80
      code
    end

    def rewind(position)
      @position = position
      nil
    end

    # Passes comments, and in extended mode white space.
    def next_token
      while (token = @tokens[@position])
        if token == :"(" && peek_at(1) == :"?" && peek_at(2) == :"#"
          skip_comment_group
        elsif @options & Regexp::EXTENDED == 0
          break
        elsif token == :"#"
          take_code until peek.nil? || peek == :"\n"
        else
          break unless space? && token != :"\v"

          @position += 1
        end
      end
      token
    end

    def skip_comment_group
      until accept(:")")
        accept(:"\\")
        peek ? take_code : fail!("end pattern in group")
      end
    end

    def text_between(start, stop)
      encoding = Primitive.encoding_extends_ascii(@encoding) ? @encoding : Encodings::UTF_8
      text = Primitive.string_buffer(stop - start, encoding)
      start.upto(stop - 1) { |index| Primitive.string_append_codepoint(text, @codes[index]) }
      text
    end

    # The text before the next `closer`, which is passed; nil if there is none.
    def text_until(closer)
      start = @position
      peek ? take_code : (return nil) until accept(closer)
      text_between(start, @position - 1)
    end

    # nil if no digit comes next.
    def number(base, most_digits = @codes.size)
      value = nil
      while most_digits > 0 && (digit = digit_value) < base
        value = (value || 0) * base + digit
        most_digits -= 1
        @position += 1
      end
      value
    end

    # Of the next character: 36 for what is neither a letter nor a digit.
    def digit_value
      code = @codes[@position] || 0
      return code - 0x30 if code >= 0x30 && code <= 0x39

      code |= 0x20
      code >= 0x61 && code <= 0x7a ? code - 0x61 + 10 : 36
    end

    def space?
      code = @codes[@position] || 0
      code == 0x20 || (code >= 0x09 && code <= 0x0d)
    end
  end
end
