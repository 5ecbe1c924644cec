# autoload: Internal::Decoration
module Internal
  # The newline and XML options of a conversion, applied to ASCII-compatible text piece by piece.
  class Decoration
    LINE_FEED = 10
    CARRIAGE_RETURN = 13
    XML_TEXT = { 38 => "&amp;", 60 => "&lt;", 62 => "&gt;" }.freeze
    XML_ATTRIBUTE = { **XML_TEXT, 34 => "&quot;", 39 => "&apos;" }.freeze

    def initialize(flags)
      newline = flags & Transcode::NEWLINE_DECORATORS
      raise Route.not_found("", "", flags) if newline & (newline - 1) != 0

      @joins_line_breaks = newline & (Transcode::UNIVERSAL_NEWLINE_DECORATOR | Transcode::LF_NEWLINE_DECORATOR) != 0
      @substitutes = {}
      @substitutes.update(XML_TEXT) if flags & Transcode::XML_TEXT_DECORATOR != 0
      @substitutes.update(XML_ATTRIBUTE) if flags & Transcode::XML_ATTR_CONTENT_DECORATOR != 0
      @substitutes[LINE_FEED] = "\r\n" if newline == Transcode::CRLF_NEWLINE_DECORATOR
      @substitutes[LINE_FEED] = "\r" if newline == Transcode::CR_NEWLINE_DECORATOR
      @substitutes[CARRIAGE_RETURN] = "\n" if @joins_line_breaks
      @opening = @closing = flags & Transcode::XML_ATTR_QUOTE_DECORATOR == 0 ? "" : "\""
      @previous = nil
    end

    def apply(text)
      result = Primitive.string_buffer(Primitive.string_bytesize(text), Encodings::BINARY) << @opening
      @opening = ""
      text.__each_byte do |byte|
        is_joined = @joins_line_breaks && byte == LINE_FEED && @previous == CARRIAGE_RETURN
        result << (@substitutes[byte] || byte) unless is_joined
        @previous = byte
      end
      Primitive.string_set_encoding(result, Primitive.string_encoding(text))
      result
    end

    def finish
      rest = apply("") << @closing
      @closing = ""
      rest
    end
  end
end
