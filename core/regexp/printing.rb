# autoload: Internal::RegexpPrinting
module Internal
  # Regexp#inspect and Regexp#to_s.
  module RegexpPrinting
    def self.letters(options)
      "#{"m" if options & Regexp::MULTILINE != 0}#{"i" if options & Regexp::IGNORECASE != 0}" \
        "#{"x" if options & Regexp::EXTENDED != 0}"
    end

    def self.literal(source, options)
      encoding = Primitive.string_encoding(source)
      text = Primitive.string_buffer(0, Primitive.encoding_extends_ascii(encoding) ? encoding : Encodings::US_ASCII)
      is_shown = encoding == (Encodings.internal || Encodings.external) && Primitive.string_is_valid(source)
      append_source(text << "/", source, is_shown, "\\/")
      text << "/" << letters(options)
      options & Regexp::NOENCODING == 0 ? text : text << "n"
    end

    # As a warning shows it, on one line.
    def self.quoted(source)
      literal(source, 0).chars.map { |each| "\t\n\v\f\r".include?(each) ? hex(each.ord).downcase : each }.join
    end

    def self.group(source, options, slash = "\\/")
      encoding = Primitive.string_encoding(source)
      if Primitive.encoding_unit(encoding) > 1
        text = group(source.codepoints.pack("U*"), options, slash)
        return text.codepoints.inject(Primitive.string_buffer(0, encoding)) { |wide, code| wide << code }
      end

      source, options = unwrapped(source, options) if source.start_with?("(?")
      disabled = letters(~options)
      text = Primitive.string_buffer(source.bytesize + 8, encoding)
      text << "(?" << letters(options) << (disabled.empty? ? ":" : "-#{disabled}:")
      append_source(text, source, true, slash) << ")"
    end

    # A source that is all one option group gives its options to the group that is printed.
    def self.unwrapped(source, options)
      rest = source
      inner = options
      while rest.start_with?("(?")
        offset, inner = read_options(rest, inner)
        closer = rest.byteslice(offset, 1)
        unless closer == ")"
          is_group = closer == ":" && rest.end_with?(")")
          return (is_group && whole(rest.byteslice(offset + 1...-1), inner)) || [source, options]
        end

        rest = rest.byteslice(offset + 1..)
      end
      [rest, inner]
    end

    def self.read_options(source, options)
      offset = 2
      enabling = true
      letters = Regexps::OPTION_LETTERS
      while (option = letters[letter = source.byteslice(offset, 1)]) || (enabling && letter == "-")
        options = enabling ? options | option : options & ~option if option
        enabling = false unless option
        offset += 1
      end
      [offset, options]
    end

    def self.whole(source, options)
      RegexpParser.new(source, Primitive.string_encoding(source), options)
      [source, options]
    rescue RegexpParser::Error
      nil
    end

    def self.append_source(text, source, keeps_non_ascii, slash)
      offset = 0
      escaped = false
      while offset < source.bytesize
        code = Primitive.string_codepoint(source, offset)
        length = Primitive.string_character_length(source, offset)
        if code < 0
          text << hex(Primitive.string_byte(source, offset))
        elsif code < 0x80
          append_ascii(text, code, escaped, slash)
        elsif keeps_non_ascii
          Primitive.string_append_slice(text, source, offset, length)
        else
          text << Escapes.escape(code, Primitive.encoding_is_unicode(Primitive.string_encoding(source)))
        end
        escaped = code == 0x5c && !escaped
        offset += length
      end
      text
    end

    def self.append_ascii(text, code, escaped, slash)
      return text << code if escaped
      return text << slash if code == 0x2f

      text << ((code >= 0x20 && code < 0x7f) || (code >= 0x09 && code <= 0x0d) ? code : hex(code))
    end

    def self.hex(byte) = "\\x#{byte.to_s(16).upcase.rjust(2, "0")}"
  end
end
