class Hash
  def inspect
    return Texts.ascii("{}") if Primitive.hash_size(self) == 0

    Recursion.guard(:inspect, self) do |recursive|
      next Texts.ascii("{...}") if recursive

      text = nil
      __each_entry do |key, value|
        text = Texts.add_to_list(text, "{", Primitive.symbol?(key) ? Texts.label(key) : Convert.inspect(key))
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
  end
end
