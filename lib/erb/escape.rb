# autoload: Internal::Library_erb__escape

module Internal
  module HtmlEscape
    ENTITIES = { 34 => "&quot;", 38 => "&amp;", 39 => "&#39;", 60 => "&lt;", 62 => "&gt;" }
    TABLE = ByteTable.of { |byte| ENTITIES.key?(byte) }

    def self.escape(text)
      encoding = Primitive.string_encoding(text)
      return escape(text.encode(Encoding::UTF_8)).encode(text.encoding) unless Primitive.encoding_extends_ascii(encoding)
      return text if Primitive.string_scan_until(text, 0, TABLE) == text.bytesize

      output = Primitive.string_buffer(text.bytesize + 16, encoding)
      ByteTable.escape(output, text, TABLE) do |offset|
        entity = ENTITIES[text.getbyte(offset)]
        Primitive.string_append_slice(output, entity, 0, entity.bytesize)
        offset + 1
      end
    end
  end
end

class ERB
  module Escape
    def html_escape(value) = HtmlEscape.escape(Convert.to_s(value))
    module_function :html_escape
  end
end
