# autoload: Internal::JSONText

module Internal
  # Writes the core's own data as JSON. Bytes that are not UTF-8 go through as they are, which `json` would refuse.
  module JSONText
    QUOTE = 34
    BACKSLASH = 92

    def self.generate(value) = append(Primitive.string_copy_as("", Encodings::BINARY), value) << "\n"

    def self.append(text, value)
      case value
      when Hash then list(text, "{", value, "}") { |key, item| append(append(text, key) << ":", item) }
      when Array then list(text, "[", value, "]") { |item| append(text, item) }
      when Symbol then string(text, Primitive.symbol_name(value))
      when String then string(text, value)
      else text << (value.nil? ? "null" : "#{value}")
      end
    end

    def self.list(text, opening, items, closing)
      text << opening
      items.each_with_index do |item, index|
        text << "," if index > 0
        yield item
      end
      text << closing
    end

    def self.string(text, value)
      text << QUOTE
      value.each_byte do |byte|
        next text << format("\\u%04x", byte) if byte < 32

        text << BACKSLASH if byte == QUOTE || byte == BACKSLASH
        text << byte
      end
      text << QUOTE
    end
  end
end
