# autoload: Internal::Transcode
module Internal
  # String#encode, and the options that it shares with Encoding::Converter.
  module Transcode
    INVALID_MASK = 0xf
    INVALID_REPLACE = 0x2
    UNDEF_MASK = 0xf0
    UNDEF_REPLACE = 0x20
    UNDEF_HEX_CHARREF = 0x30
    UNIVERSAL_NEWLINE_DECORATOR = 0x100
    CRLF_NEWLINE_DECORATOR = 0x1000
    CR_NEWLINE_DECORATOR = 0x2000
    LF_NEWLINE_DECORATOR = 0x4000
    XML_TEXT_DECORATOR = 0x8000
    XML_ATTR_CONTENT_DECORATOR = 0x1_0000
    PARTIAL_INPUT = 0x2_0000
    AFTER_OUTPUT = 0x4_0000
    XML_ATTR_QUOTE_DECORATOR = 0x10_0000

    NEWLINES = {
      universal: UNIVERSAL_NEWLINE_DECORATOR, crlf: CRLF_NEWLINE_DECORATOR,
      cr: CR_NEWLINE_DECORATOR, lf: LF_NEWLINE_DECORATOR
    }.freeze
    XML_STYLES = {
      text: XML_TEXT_DECORATOR | UNDEF_HEX_CHARREF,
      attr: XML_ATTR_CONTENT_DECORATOR | XML_ATTR_QUOTE_DECORATOR | UNDEF_HEX_CHARREF
    }.freeze
    NEWLINE_DECORATORS = 0x7100
    DECORATORS = NEWLINE_DECORATORS | XML_TEXT_DECORATOR | XML_ATTR_CONTENT_DECORATOR | XML_ATTR_QUOTE_DECORATOR

    def self.encode(string, to, from, options)
      own = Primitive.string_encoding(string)
      unless Primitive.undefined?(to)
        to = resolve(to)
        from = Primitive.undefined?(from) || from.nil? ? own : resolve(from)
        return convert(string, from, to, options.empty? ? nil : options)
      end

      to = Encodings.internal || own
      is_lenient = flags(options) & DECORATORS != 0 || to != own
      convert(string, own, to, is_lenient ? { **options, undef: :replace, invalid: :replace } : options)
    end

    # An encoding's number, or else the unknown name.
    def self.resolve(encoding)
      return encoding.__index if Primitive.kind_of?(encoding, Encoding)

      name = Strings.c_string(encoding)
      Encodings.named(name) || Strings.plain(name)
    end

    # A new String. `from` and `to` are results of `resolve`, and the options may be nil.
    def self.convert(string, from, to, options)
      flags = options ? flags(options) : 0
      replacement = options && replacement(options)
      return decorate(string, from, to, flags, replacement, options) if flags & DECORATORS != 0
      return relabel(string, to, flags, replacement) if from == to
      return Primitive.string_copy_as(string, to) if shares_ascii?(from, to) && Primitive.string_is_ascii(string)

      converted = replacement.nil? && by_tables(string, from, to)
      converted || run(Conversion.open(from, to, flags, replacement), string, to, options)
    end

    # nil unless every character has its counterpart.
    def self.exactly(string, from, to)
      return if Route.between(from, to).nil?

      conversion = Conversion.open(from, to, 0, nil)
      input = Primitive.string_copy_as(string, Encodings::BINARY)
      output = Recoder.bytes
      Primitive.string_copy_as(output, to) if conversion.run(input, output, Strings::LONGEST, false, false) == :finished
    end

    def self.relabel(string, encoding, flags, replacement)
      return Primitive.string_copy(string) unless Primitive.fixnum?(encoding)

      string = Primitive.string_copy_as(string, encoding)
      (flags & INVALID_MASK != 0 && Scrubbing.scrub(string, replacement)) || string
    end

    # Decorators need ASCII-compatible text, so any other goes by way of UTF-8.
    def self.decorate(string, from, to, flags, replacement, options)
      if [from, to].all? { |encoding| Primitive.fixnum?(encoding) && !Primitive.encoding_extends_ascii(encoding) }
        string = exactly(string, from, Encodings::UTF_8) || string
        from = Encodings::UTF_8
      end
      ends = from == to ? ["", ""] : [from, to]
      run(Conversion.open(*ends, flags, replacement), string, to, options)
    end

    # The quick way, for when nothing is stateful and nothing goes wrong. Otherwise nil.
    def self.by_tables(string, from, to)
      steps = Primitive.fixnum?(to) && Route.between(from, to) or return
      steps.each do |step|
        return if Primitive.conversion_is_stateful(step)

        size = Primitive.string_bytesize(string)
        target = Primitive.conversion_target(step)
        output = Primitive.string_buffer(size * Primitive.encoding_unit(target), target)
        return if Primitive.conversion_append(step, output, string, Strings::LONGEST) < size

        string = output
      end
      string
    end

    def self.shares_ascii?(from, to)
      return false unless Primitive.fixnum?(from) && Primitive.fixnum?(to)

      Primitive.encoding_extends_ascii(from) && Primitive.encoding_extends_ascii(to)
    end

    def self.run(conversion, string, to, options)
      input = Primitive.string_copy_as(string, Encodings::BINARY)
      output = Primitive.string_buffer(Primitive.string_bytesize(input), Encodings::BINARY)
      fallback = options && options[:fallback]
      conversion.reads_ahead = true
      until (status = conversion.run(input, output, Strings::LONGEST, false, false)) == :finished
        text = status == :undefined_conversion && fallback ? substitute(fallback, conversion.failure.character) : nil
        raise conversion.failure.error if text.nil?

        conversion.insert(conversion.fit(Convert.to_str(text)) || raise(ArgumentError, "too big fallback string"))
      end
      Primitive.string_set_encoding(output, to) if Primitive.fixnum?(to)
      output
    end

    def self.substitute(fallback, character)
      hash = Convert.try_hash(fallback)
      return hash[character] if hash
      return fallback.call(character) if Primitive.proc?(fallback) || Primitive.kind_of?(fallback, Method)

      fallback[character] if Convert.responds?(fallback, :[])
    end

    def self.flags(options)
      flags = replaces?(options[:invalid], "invalid") ? INVALID_REPLACE : 0
      flags |= UNDEF_REPLACE if replaces?(options[:undef], "undefined") || (flags == 0 && !options[:replace].nil?)
      flags |= choice(XML_STYLES, options[:xml], "xml") unless options[:xml].nil?
      flags | newline_flags(options)
    end

    def self.newline_flags(options)
      flags = options[:universal_newline] ? UNIVERSAL_NEWLINE_DECORATOR : 0
      flags |= CRLF_NEWLINE_DECORATOR if options[:crlf_newline]
      flags |= CR_NEWLINE_DECORATOR if options[:cr_newline]
      flags |= LF_NEWLINE_DECORATOR if options[:lf_newline]
      return flags if options[:newline].nil?

      chosen = choice(NEWLINES, options[:newline], "newline")
      Warnings.verbose(":newline option precedes others") if flags != 0
      chosen
    end

    def self.replaces?(value, problem)
      return true if Primitive.same?(value, :replace)
      raise ArgumentError, "unknown value for #{problem} character option" unless value.nil?

      false
    end

    def self.choice(choices, value, name)
      return choices[value] if Primitive.symbol?(value) && choices.key?(value)

      raise ArgumentError, "unexpected value for #{name} option#{": #{value}" if Primitive.symbol?(value)}"
    end

    def self.replacement(options) = options[:replace].nil? ? nil : valid_replacement(options[:replace])

    def self.valid_replacement(value)
      string = Convert.to_str(value)
      return string if Primitive.string_is_valid(string)

      encoding = Encodings.name(Primitive.string_encoding(string))
      raise ArgumentError, "replacement string is broken: #{Dumping.dump(string)} as #{encoding}"
    end
  end
end
