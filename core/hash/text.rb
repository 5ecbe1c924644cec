class Hash
  def inspect
    return Texts.ascii("{}") if Primitive.hash_size(self) == 0

    Recursion.guard(:inspect, self) do |recursive|
      next Texts.ascii("{...}") if recursive

      text = nil
      __each_entry do |key, value|
        text = Primitive.symbol?(key) ? Texts.add_label(text, key) : Texts.add_to_list(text, "{", Convert.inspect(key))
        Strings.append(text << (Primitive.symbol?(key) ? ": " : " => "), Convert.inspect(value))
      end
      text << "}"
    end
  end
  alias to_s inspect
end

module Internal
  module Texts
    def self.label(symbol)
      name = Primitive.symbol_name(symbol)
      return name if Symbols.simple_key?(symbol)

      label = Strings.inspect(name)
      Primitive.string_is_ascii(name) ? ascii(label) : label
    end

    # As `add_to_list`, but the list takes the encoding of the Symbol itself.
    def self.add_label(text, symbol)
      name = Primitive.symbol_name(symbol)
      return add_to_list(text, "{", label(symbol)) if text || Primitive.string_is_ascii(name)
      return Strings.append(ascii("{"), ascii(label(symbol))) if name.empty?

      Strings.append(Primitive.string_copy_as("{", Primitive.string_encoding(name)), label(symbol))
    end
  end
end
