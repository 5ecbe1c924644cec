# autoload: Internal::Library_erb__escape

class ERB
  module Escape
    def html_escape(value)
      text = Convert.to_s(value)
      return HtmlEscape.escape(text) || text if Primitive.encoding_extends_ascii(Primitive.string_encoding(text))

      Escape.html_escape(text.encode(Encoding::UTF_8)).encode(text.encoding)
    end
    module_function :html_escape
  end
end
