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
      Symbols.simple_key?(symbol) ? name : Strings.inspect(name)
    end
  end
end
