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
      from = Primitive.undefined?(from) ? own : resolve(from)
      return convert(string, from, resolve(to), options) unless Primitive.undefined?(to)
      return convert(string, own, own, options) unless Encodings.internal

      is_scrubbed = options[:invalid] || own != Encodings.internal
      convert(string, own, Encodings.internal, { undef: :replace, invalid: is_scrubbed ? :replace : nil, **options })
    end

    # An encoding's number, or else the unknown name.
    def self.resolve(encoding)
      return encoding.__index if Primitive.kind_of?(encoding, Encoding)

      name = Convert.to_str(encoding)
      Encodings.named(name) || name
    end

    # A new String. `from` and `to` are results of `resolve`.
    def self.convert(string, from, to, options)
      flags = options ? flags(options) : 0
      replacement = options && replacement(options)
      if from == to && Primitive.fixnum?(to)
        string = Primitive.string_copy_as(string, to)
        string = Scrubbing.scrub(string, replacement) || string if flags & INVALID_MASK != 0
        return flags & DECORATORS == 0 ? string : Conversion.new(to, to, flags).decorate_all(string)
      end

      if shares_ascii?(from, to) && Primitive.string_is_ascii(string)
        string = Primitive.string_copy_as(string, to)
        return flags & DECORATORS == 0 ? string : Conversion.new(to, to, flags).decorate_all(string)
      end
      return Primitive.string_copy(string) if from == to

      converted = flags & DECORATORS == 0 && replacement.nil? && without_trouble(string, from, to)
      return converted if converted

      conversion = Conversion.between(from, to, flags)
      conversion.replace_with(replacement) if replacement
      run(conversion, string, options && options[:fallback])
    end

    # nil unless every character simply has its counterpart.
    def self.without_trouble(string, from, to)
      return unless Route.stateless?(from) && Route.stateless?(to)

      size = Primitive.string_bytesize(string)
      result = Primitive.string_buffer(size * Primitive.encoding_unit(to), to)
      result if Primitive.string_append_converted(result, Primitive.string_copy_as(string, from), 0) == size
    end

    def self.shares_ascii?(from, to)
      return false unless Primitive.fixnum?(from) && Primitive.fixnum?(to)

      Primitive.encoding_extends_ascii(from) && Primitive.encoding_extends_ascii(to)
    end

    def self.run(conversion, string, fallback)
      conversion.feed(string)
      until (status = conversion.run(false)) == :finished
        error = conversion.error
        text = status == :undefined_conversion && fallback ? substitute(fallback, error.error_char) : nil
        raise error if text.nil?

        text = conversion.representable(Convert.to_str(text)) or raise ArgumentError, "too big fallback string"
        conversion.insert(text)
      end
      conversion.take_output(nil)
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
      return flags | choice(NEWLINES, options[:newline], "newline") unless options[:newline].nil?

      flags |= UNIVERSAL_NEWLINE_DECORATOR if options[:universal_newline]
      flags |= CRLF_NEWLINE_DECORATOR if options[:crlf_newline]
      flags |= CR_NEWLINE_DECORATOR if options[:cr_newline]
      flags |= LF_NEWLINE_DECORATOR if options[:lf_newline]
      flags
    end

    def self.replaces?(value, problem)
      raise ArgumentError, "unknown value for #{problem} character option" unless value.nil? || value == :replace

      !value.nil?
    end

    def self.choice(choices, value, name)
      return choices[value] if choices.key?(value)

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
