# autoload: Internal::Library_cgi__escape

module Internal
  # For ASCII-compatible text.
  module CgiEscape
    AMPERSAND = 38
    NAMED_ENTITIES = { "&amp;" => 38, "&lt;" => 60, "&gt;" => 62, "&quot;" => 34, "&apos;" => 39 }.freeze
    NOT_DECIMAL = ByteTable.of { |byte| byte < 48 || byte > 57 }
    NOT_HEXADECIMAL = ByteTable.of { |byte| Strings.hex_digit(byte).nil? }

    COMPONENT_ESCAPES = Array.new(256) { |byte| "%#{Strings.hex(byte, 2)}" if byte.chr.count("a-zA-Z0-9_.~\\-") == 0 }
    FORM_ESCAPES = COMPONENT_ESCAPES.dup
    FORM_ESCAPES[" ".ord] = "+"

    def self.ascii?(text) = Primitive.encoding_extends_ascii(Primitive.string_encoding(text))
    def self.escape(text, escapes) = Primitive.string_substitute_bytes(text, escapes) || Primitive.string_copy(text)

    # In the given encoding if the result is valid there.
    def self.unescape(text, encoding, has_plus_spaces)
      result = Primitive.string_decode_percents(text, has_plus_spaces)
      Primitive.string_set_encoding(result, Encodings.index(encoding))
      Primitive.string_set_encoding(result, Primitive.string_encoding(text)) unless Primitive.string_is_valid(result)
      result
    end

    def self.unescape_html(text)
      result = Primitive.string_buffer(text.bytesize, Primitive.string_encoding(text))
      start = 0
      while (found = Primitive.string_find_byte(text, AMPERSAND, start)) >= 0
        Primitive.string_append_slice(result, text, start, found - start)
        is_numbered = text.getbyte(found + 1) == 35
        start = is_numbered ? append_numbered(result, text, found) : append_named(result, text, found)
        Primitive.string_append_byte(result, AMPERSAND) unless start
        start ||= found + 1
      end
      Primitive.string_append_slice(result, text, start, text.bytesize - start)
      result
    end

    # These two return the offset after the entity, or nil if it is not one.
    def self.append_named(result, text, offset)
      NAMED_ENTITIES.each_pair do |entity, byte|
        next unless Primitive.string_has_bytes_at(text, offset, entity)

        Primitive.string_append_byte(result, byte)
        return offset + entity.bytesize
      end
      nil
    end

    def self.append_numbered(result, text, offset)
      is_hexadecimal = (text.getbyte(offset + 2) || 0) | 32 == 120
      start = offset + (is_hexadecimal ? 3 : 2)
      stop = Primitive.string_scan_until(text, start, is_hexadecimal ? NOT_HEXADECIMAL : NOT_DECIMAL)
      return unless stop > start && text.getbyte(stop) == 59

      code = Primitive.integer_parse(Strings.between(text, start, stop), is_hexadecimal ? 16 : 10, false)
      if Primitive.string_encoding(text) == Encodings::UTF_8
        stop + 1 if code < 0x10ffff && Primitive.pack_utf8(result, [code], 0, 1)
      elsif code < (text.encoding == Encoding::ISO_8859_1 ? 0xff : 0x80)
        Primitive.string_append_byte(result, code)
        stop + 1
      end
    end
  end
end

class CGI
  module Escape; end

  module EscapeExt
    def escape(text)
      CgiEscape.ascii?(text = Convert.to_str(text)) ? CgiEscape.escape(text, CgiEscape::FORM_ESCAPES) : super
    end

    def escapeURIComponent(text)
      CgiEscape.ascii?(text = Convert.to_str(text)) ? CgiEscape.escape(text, CgiEscape::COMPONENT_ESCAPES) : super
    end

    def unescape(text, encoding = CGI::Escape.class_variable_get(:@@accept_charset))
      CgiEscape.ascii?(text = Convert.to_str(text)) ? CgiEscape.unescape(text, encoding, true) : super
    end

    def unescapeURIComponent(text, encoding = CGI::Escape.class_variable_get(:@@accept_charset))
      CgiEscape.ascii?(text = Convert.to_str(text)) ? CgiEscape.unescape(text, encoding, false) : super
    end

    def escapeHTML(text)
      CgiEscape.ascii?(text = Convert.to_str(text)) ? CgiEscape.escape(text, HtmlEscape::ENTITIES) : super
    end

    def unescapeHTML(text) = CgiEscape.ascii?(text = Convert.to_str(text)) ? CgiEscape.unescape_html(text) : super

    alias escape_uri_component escapeURIComponent
    alias unescape_uri_component unescapeURIComponent
    alias escape_html escapeHTML
    alias h escapeHTML
    alias unescape_html unescapeHTML
  end

  Escape.prepend(EscapeExt)
  extend EscapeExt
end
