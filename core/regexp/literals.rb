module Internal
  # What Regexp literals call.
  module Runtime
    # Above the options' low byte, these number the encodings of `/u`, `/e` and `/s` from one.
    LITERAL_ENCODINGS = %w[UTF-8 EUC-JP Windows-31J]
    # In the options of a literal with no interpolation.
    STATIC_LITERAL = 0x80

    # The parts that `check_fragment` has passed, each with its options and encoding.
    SOUND_FRAGMENTS = {}

    def self.regexp(source, options)
      is_static = options & STATIC_LITERAL != 0
      source = Primitive.string_copy_as(source, literal_encoding(options)) if is_static && options > 0xff
      pattern = Pattern.for(source, options & Regexps::KNOWN_OPTIONS, !is_static)
      Primitive.freeze(Primitive.allocate(Regexp).__define(pattern, nil))
    rescue RegexpError => error
      raise is_static ? literal_mistake(error.message) : error, cause: nil
    end

    # `written` has a bit for each part that is not an interpolation.
    def self.regexp_source(empty, parts, written, options)
      encoding = options > 0xff ? literal_encoding(options) : Primitive.string_encoding(empty)
      source = Primitive.string_buffer(32, encoding)
      is_bytes = options & Regexp::NOENCODING != 0
      is_mixed = false
      parts = Lists.map(parts) do |part|
        part = "#{part}" unless Primitive.string?(part)
        part = Primitive.string_copy_as(part, encoding) if written & 1 == 1 && options > 0xff
        part = Primitive.string_copy_as(part, Encodings::BINARY) if is_bytes && Primitive.string_is_ascii(part)
        check_fragment(part, options, written & 1 == 1) if Primitive.regexp_may_end_in_escape(part)
        own = Primitive.string_encoding(part)
        is_mixed ||= own != encoding && own != Encodings::US_ASCII
        Primitive.string_append_slice(source, part, 0, Primitive.string_bytesize(part))
        written >>= 1
        part
      end
      is_mixed ? Primitive.string_copy_as(source, needed_encoding(parts) || encoding) : source
    end

    def self.literal_encoding(options) = Primitive.encoding_find(LITERAL_ENCODINGS[(options >> 8) - 1])

    def self.literal_mistake(message)
      location = Backtrace.caller_location
      SyntaxError.new("#{location.path}:#{location.lineno}: #{message}")
    end

    # An escape cannot go on into the next part.
    def self.check_fragment(part, options, is_written)
      reading = options << 8 | Primitive.string_encoding(part)
      return if !Primitive.string_is_valid(part) || SOUND_FRAGMENTS[Strings.plain(part)] == reading

      parse_fragment(part, options, is_written)
      SOUND_FRAGMENTS.clear if SOUND_FRAGMENTS.size >= Pattern::CACHE_LIMIT
      SOUND_FRAGMENTS[Strings.plain(part)] = reading
    end

    def self.parse_fragment(part, options, is_written)
      RegexpParser.new(part, Primitive.string_encoding(part), options)
    rescue RegexpParser::SpellingError => error
      raise ArgumentError, error.message, cause: nil unless is_written

      raise literal_mistake("#{error.message}: #{RegexpPrinting.literal(part, 0)}"), cause: nil
    rescue RegexpParser::Error
      # A part need not be a pattern by itself.
    end

    # A part is tied to its encoding by characters outside ASCII, or by escapes for them as in /\xff/n.
    def self.needed_encoding(parts)
      tied = Lists.select(parts) do |part|
        !Primitive.string_is_ascii(part) || /(?<!\\)(?:\\\\)*\\(?:x[89a-fA-F]\h|[23][0-7][0-7]|M-)/.__found?(part, 0)
      end
      first, second = Lists.map(tied) { |part| Primitive.string_encoding(part) }.uniq
      return first unless second

      raise RegexpError, "encoding mismatch in dynamic regexp : #{Encodings.name(first)} and #{Encodings.name(second)}"
    end
  end
end
