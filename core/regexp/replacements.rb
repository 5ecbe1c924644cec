module Internal
  # The back-references in the replacement that `sub` and `gsub` take.
  module Replacements
    # Gives the template itself if it has no backslash.
    def self.expand(template, match)
      backslash = Primitive.string_find_byte(template, 0x5c, 0)
      return template if backslash < 0

      encoding = Primitive.string_encoding(template)
      return expand_wide(template, match, encoding) if Primitive.encoding_unit(encoding) > 1

      result = Primitive.string_buffer(template.bytesize, encoding)
      copied = 0
      while backslash >= 0 && backslash + 1 < template.bytesize
        stop = Primitive.string_is_boundary(template, backslash) && reference_end(template, backslash)
        if stop
          append_part(result, template, copied, backslash)
          Strings.append(result, referenced(template, backslash, stop, match) || "")
          copied = stop
        end
        backslash = Primitive.string_find_byte(template, 0x5c, stop || backslash + 1)
      end
      append_part(result, template, copied, template.bytesize)
    end

    def self.append_part(result, template, start, stop)
      start == stop ? result : Strings.append(result, Primitive.string_byteslice(template, start, stop - start))
    end

    # nil if the backslash stands for itself.
    def self.reference_end(template, backslash)
      letter = Primitive.string_byte(template, backslash + 1)
      return backslash + 2 if Primitive.string_find_byte("0123456789&`'\\+", letter, 0) >= 0
      return nil unless Primitive.string_has_bytes_at(template, backslash + 1, "k<")

      closer = Primitive.string_find(template, ">", backslash)
      closer < 0 ? raise("invalid group name reference format") : closer + 1
    end

    def self.referenced(template, backslash, stop, match)
      letter = Primitive.string_byte(template, backslash + 1)
      return match.__names.size == 0 ? match.__group(letter - 0x30) : nil if letter > 0x30 && letter <= 0x39

      case Primitive.string_character(template, backslash + 1)
      when "0", "&" then match.__group(0)
      when "`" then match.__before
      when "'" then match.__after
      when "+" then match.__last_group
      when "\\" then "\\"
      else match.__group(match.__named(Primitive.string_byteslice(template, backslash + 3, stop - backslash - 4)))
      end
    end

    # UTF-16 and UTF-32 are expanded as UTF-8.
    def self.expand_wide(template, match, encoding)
      subject = WideSubject.new(match.__string)
      offsets = Lists.map(match.__offsets) { |offset| subject.widen(offset) }
      expanded = expand(WideSubject.new(template).text, Matches.make(match.regexp, subject.text, offsets))
      Transcode.convert(expanded, Encodings::UTF_8, encoding, nil)
    end
  end
end
