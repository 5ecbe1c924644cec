# autoload: Internal::Escapes
module Internal
  module Escapes
    CONTROL = { 0 => "\\0", 7 => "\\a", 8 => "\\b", 9 => "\\t", 10 => "\\n", 11 => "\\v", 12 => "\\f", 13 => "\\r",
                27 => "\\e", 127 => "\\c?" }.freeze

    # For the result of `inspect` in an encoding that cannot be shown.
    def self.non_ascii(string)
      is_unicode = string.encoding.name.start_with?("UTF")
      result = String.new(encoding: Encoding::US_ASCII)
      string.each_char do |character|
        if character.valid_encoding?
          result << escape(character.ord, is_unicode)
        else
          character.each_byte { |byte| result << Kernel.format("\\x%02X", byte) }
        end
      end
      result
    end

    def self.escape(code, is_unicode)
      return code.chr if code >= 32 && code < 127

      CONTROL.fetch(code) do
        if is_unicode
          Kernel.format(code > 0xffff ? "\\u{%X}" : "\\u%04X", code)
        else
          Kernel.format(code > 0xff ? "\\x{%X}" : "\\x%02X", code)
        end
      end
    end
  end
end
