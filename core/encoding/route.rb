# autoload: Internal::Route
module Internal
  # The steps that CRuby takes between two encodings, as its messages and `convpath` show them.
  module Route
    LATIN_1 = Encodings.named("ISO-8859-1")
    EUC_JP = Encodings.named("EUC-JP")
    SHIFT_JIS = Encodings.named("Shift_JIS")
    JIS = Encodings.named("ISO-2022-JP")
    STATELESS_JIS = Encodings.named("stateless-ISO-2022-JP")
    EBCDIC = Encodings.named("IBM037")

    # Each encoding's next step towards UTF-8, where that is not UTF-8 itself.
    TOWARDS_UTF_8 = { JIS => STATELESS_JIS, STATELESS_JIS => EUC_JP, EBCDIC => LATIN_1 }.freeze

    DECORATOR_NAMES = {
      Transcode::XML_TEXT_DECORATOR => "xml_text_escape",
      Transcode::XML_ATTR_CONTENT_DECORATOR => "xml_attr_content_escape",
      Transcode::XML_ATTR_QUOTE_DECORATOR => "xml_attr_quote", Transcode::CRLF_NEWLINE_DECORATOR => "crlf_newline",
      Transcode::CR_NEWLINE_DECORATOR => "cr_newline", Transcode::LF_NEWLINE_DECORATOR => "lf_newline",
      Transcode::UNIVERSAL_NEWLINE_DECORATOR => "universal_newline"
    }.freeze
    OPTION_NAMES = {
      Transcode::UNIVERSAL_NEWLINE_DECORATOR => "universal_newline",
      Transcode::CRLF_NEWLINE_DECORATOR => "crlf_newline",
      Transcode::CR_NEWLINE_DECORATOR => "cr_newline", Transcode::LF_NEWLINE_DECORATOR => "lf_newline",
      Transcode::XML_TEXT_DECORATOR => "xml_text", Transcode::XML_ATTR_CONTENT_DECORATOR => "xml_attr_content",
      Transcode::XML_ATTR_QUOTE_DECORATOR => "xml_attr_quote"
    }.freeze

    STATELESS = {}

    def self.supported?(encoding)
      stateless?(encoding) || [Encodings::UTF_16, Encodings::UTF_32, JIS, EBCDIC].include?(encoding)
    end

    # UTF8-MAC and the phone carriers' variants hold different code points from UTF-8, for which there are no tables.
    def self.stateless?(encoding)
      return false if !Primitive.fixnum?(encoding) || Primitive.encoding_is_dummy(encoding)

      STATELESS[encoding] ||=
        Primitive.encoding_is_convertible(encoding) && !Encodings.name(encoding).start_with?("UTF8-")
    end

    # The encodings passed through, both ends included.
    def self.stops(from, to)
      outward = to_utf8(from)
      inward = to_utf8(to)
      meeting = outward.find { |encoding| inward.include?(encoding) }
      stops = outward[..outward.index(meeting)] + inward[...inward.index(meeting)].reverse
      stops.include?(EUC_JP) && stops.include?(SHIFT_JIS) ? stops - [Encodings::UTF_8] : stops
    end

    def self.to_utf8(encoding)
      encoding == Encodings::UTF_8 ? [encoding] : [encoding, *to_utf8(TOWARDS_UTF_8[encoding] || Encodings::UTF_8)]
    end

    # The ASCII-compatible encoding that text is in just before it becomes this one.
    def self.ascii_compatible(encoding)
      Primitive.encoding_extends_ascii(encoding) ? encoding : TOWARDS_UTF_8[encoding] || Encodings::UTF_8
    end

    # CRuby's converters spell some names in capitals.
    def self.step_name(encoding)
      name = Encodings.name(encoding)
      name.start_with?("Windows-125", "Windows-874", "mac") ? name.upcase : name
    end

    def self.names(table, flags) = table.filter_map { |flag, name| +name if flags & flag != 0 }

    def self.description(from, to, flags)
      from, to = [from, to].map { |encoding| Primitive.fixnum?(encoding) ? Encodings.name(encoding) : encoding }
      parts = [[from, to].reject(&:empty?).join(" to "), names(OPTION_NAMES, flags).join(",")].reject(&:empty?)
      parts.empty? ? "no-conversion" : parts.join(" with ")
    end

    def self.not_found(from, to, flags)
      Encoding::ConverterNotFoundError.new("code converter not found (#{description(from, to, flags)})")
    end
  end
end
