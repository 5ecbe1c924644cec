# autoload: Internal::Succession
module Internal
  # String#succ and String#upto.
  module Succession
    # The rightmost letter or digit counts up, carrying leftwards like an odometer. Failing one, any character does.
    def self.next(string)
      result = Primitive.string_copy(string)
      encoding = Primitive.string_encoding(string)
      size = Primitive.string_bytesize(string)
      return result if size == 0

      return result if step_last_byte(result)

      carry = carry_start = wrapped = nil
      is_after_gap = false
      each_start_backward(string) do |start|
        code = Primitive.string_codepoint(result, start)
        next if code < 0

        kind = kind_of(encoding, code)
        break if is_after_gap && kind && kind != wrapped && code < 0x80 && carry < 0x80

        following = kind && next_of_kind(encoding, code, kind)
        return put(result, start, following) if following

        first = kind && first_of_kind(encoding, code, kind)
        is_after_gap = wrapped && (first.nil? || first == code)
        next if first.nil? || first == code

        put(result, start, first)
        wrapped = kind
        carry = kind == :digit ? first + 1 : first
        carry_start = start
      end
      carry ? insert(result, carry_start, carry) : count_up_anything(result)
    end

    # The usual case, in which nothing is carried. False if it is not that, and the string is unchanged.
    def self.step_last_byte(string)
      last = Primitive.string_byte_at(string, -1) or return false
      return false unless ((last >= 97 && last < 122) || (last >= 48 && last < 57)) && Primitive.string_is_ascii(string)

      Primitive.string_set_byte(string, Primitive.string_bytesize(string) - 1, last + 1)
      true
    end

    def self.count_up_anything(string)
      encoding = Primitive.string_encoding(string)
      carry_start = 0
      each_start_backward(string) do |start|
        code = Primitive.string_codepoint(string, start)
        next if code < 0

        following = neighbour(encoding, code, 1)
        return put(string, start, following) if following

        put(string, start, lowest_like(encoding, code))
        carry_start = start
      end
      insert(string, carry_start, 1)
    end

    # Only in Unicode's encodings can a character's start be found without reading from the beginning.
    def self.each_start_backward(string)
      start = Primitive.string_bytesize(string)
      if Primitive.string_is_single_byte(string) || Primitive.encoding_is_unicode(Primitive.string_encoding(string))
        yield(start = Primitive.string_character_start(string, start - 1)) while start > 0
      else
        Primitive.string_split_characters(string, 0).reverse_each { |character| yield(start -= character.bytesize) }
      end
    end

    def self.kind_of(encoding, code)
      return other_kind_of(encoding, code) if code >= 0x80
      return :digit if code >= 48 && code <= 57

      :letter if (code | 32) >= 97 && (code | 32) <= 122
    end

    def self.other_kind_of(encoding, code)
      return (:letter if Primitive.encoding_has_letter(encoding, code)) unless Primitive.encoding_is_unicode(encoding)

      character = Strings.append_code(Primitive.string_buffer(0, Encodings::UTF_8), code)
      return :digit if /[[:digit:]]/.__found?(character, 0)

      :letter if /[[:alpha:]]/.__found?(character, 0)
    end

    # A run of letters or digits may have gaps of one character.
    def self.next_of_kind(encoding, code, kind)
      return kind_of(encoding, code + 1) ? code + 1 : nil if code < 0x7f

      2.times do
        code = neighbour(encoding, code, 1) or return
        return code if kind_of(encoding, code) == kind
      end
      nil
    end

    def self.first_of_kind(encoding, code, kind)
      return kind == :digit ? 48 : (code & 32) + 65 if code < 0x80

      while (previous = neighbour(encoding, code, -1)) && kind_of(encoding, previous) == kind
        code = previous
      end
      code
    end

    # The nearest character of the same length in a direction, or nil.
    def self.neighbour(encoding, code, step)
      length = Primitive.encoding_code_length(encoding, code)
      limit = Primitive.encoding_is_unicode(encoding) ? 0x10ffff : (1 << (8 * length)) - 1
      while (code += step) >= 0 && code <= limit
        found = Primitive.encoding_code_length(encoding, code)
        return found == length ? code : nil if found > 0
      end
    end

    def self.lowest_like(encoding, code)
      return 0 if Primitive.encoding_code_length(encoding, code) == Primitive.encoding_unit(encoding)

      while (previous = neighbour(encoding, code, -1))
        code = previous
      end
      code
    end

    def self.put(string, start, code)
      length = Primitive.string_character_length(string, start)
      if length == 1
        Primitive.string_set_byte(string, start, code)
      else
        Primitive.string_splice(string, start, length, Strings.append_code(Strings.empty_like(string), code))
      end
      string
    end

    def self.insert(string, start, code)
      Primitive.string_splice(string, start, 0, Strings.append_code(Strings.empty_like(string), code))
      string
    end

    def self.each_up_to(first, last, exclusive, &)
      encoding = Primitive.string_common_encoding(first, last)
      if character?(first) && character?(last)
        code = Primitive.string_byte(first, 0)
        stop = Primitive.string_byte(last, 0) + (exclusive ? 0 : 1)
        while code < stop
          yield Primitive.string_from_byte(code, encoding)
          code += 1
        end
      elsif number?(first) && number?(last)
        stop = Primitive.integer_parse(last, 10, false) - (exclusive ? 1 : 0)
        Primitive.integer_parse(first, 10, false).upto(stop) do |number|
          yield numeral(number, first)
        end
      else
        each_text(first, last, exclusive, &)
      end
    end

    def self.each_text(first, last, exclusive)
      order = Primitive.string_compare(first, last)
      return if order > 0 || (exclusive && order == 0)

      after_last = Convert.to_str(last.__send__(:succ))
      current = Primitive.string_copy(first)
      until Primitive.string_equal(current, after_last)
        following = exclusive || !Primitive.string_equal(current, last) ? current.__send__(:succ) : nil
        yield current
        break if following.nil?

        current = Convert.to_str(following)
        break if exclusive && Primitive.string_equal(current, last)
        size = Primitive.string_bytesize(current)
        break if size == 0 || size > Primitive.string_bytesize(last)
      end
    end

    def self.numeral(number, first) = Texts.ascii(Format.render("%.*d", [Primitive.string_bytesize(first), number]))

    def self.each_from(first)
      return Primitive.integer_parse(first, 10, false).step { |number| yield numeral(number, first) } if number?(first)

      current = Primitive.string_copy(first)
      while true
        following = current.__send__(:succ)
        yield current
        current = Convert.to_str(following)
        return first if Primitive.string_is_empty(current)
      end
    end

    def self.character?(string) = Primitive.string_bytesize(string) == 1 && Primitive.string_is_ascii(string)

    def self.number?(string)
      size = Primitive.string_bytesize(string)
      return false if size == 0 || !Primitive.string_is_ascii(string)

      Primitive.string_count_selected(string, ["0-9"]) == size
    end
  end
end
