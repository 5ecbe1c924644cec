# autoload: Internal::RegexpTranslator
module Internal
  # Moving through the pattern's characters.
  class RegexpTranslator
    private

    def split(source)
      source = WideSubject.for(source).text unless Primitive.encoding_extends_ascii(@encoding)
      characters = []
      offset = 0
      while offset < source.bytesize
        characters << (character = Primitive.string_character(source, offset))
        offset += character.bytesize
      end
      characters
    end

    def peek(ahead = 0) = @characters[@position + ahead]
    def advance = @characters[(@position += 1) - 1]
    def accept(character) = @characters[@position] == character && advance

    def rewind(position)
      @position = position
      nil
    end

    # The text before the next `closer`, which is passed; nil if there is none.
    def text_until(closer)
      text = +""
      until (character = advance) == closer
        return nil unless character

        text << character
      end
      text
    end

    # nil if no digit comes next.
    def number(base, most_digits = @characters.size)
      value = nil
      while most_digits > 0 && (digit = digit_value(peek)) < base
        value = (value || 0) * base + digit
        most_digits -= 1
        advance
      end
      value
    end

    # 36 for what is neither a letter nor a digit.
    def digit_value(character)
      code = character ? Primitive.string_byte(character, 0) : 0
      return code - 0x30 if code >= 0x30 && code <= 0x39

      code |= 0x20
      code >= 0x61 && code <= 0x7a ? code - 0x61 + 10 : 36
    end

    def space?(character)
      code = character ? Primitive.string_byte(character, 0) : 0
      code == 0x20 || (code >= 0x09 && code <= 0x0d)
    end
  end
end
