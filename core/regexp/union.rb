# autoload: Internal::RegexpUnion
module Internal
  # Regexp.union: the parts that are tied to an encoding must agree on it.
  class RegexpUnion
    def self.of(patterns)
      return Regexps.make("(?!)", 0) if patterns.empty?
      return Regexp.try_convert(patterns[0]) || Regexps.make(Regexp.escape(patterns[0]), 0) if patterns.size == 1

      union = new
      Lists.each(patterns) { |pattern| union.add(pattern) }
      union.to_regexp
    end

    def initialize
      @parts = []
      @encoding = nil
      @has_ascii_part = false
    end

    def add(pattern)
      regexp = Regexp.try_convert(pattern)
      text = regexp ? regexp.__pattern.as_alternative : Regexp.escape(Convert.to_str(pattern))
      is_tied = regexp ? regexp.__pattern.fixed? : !Primitive.string_is_ascii(text)
      is_tied ? tie(Primitive.string_encoding(text)) : @has_ascii_part = true
      if @has_ascii_part && @encoding && !Primitive.encoding_extends_ascii(@encoding)
        raise ArgumentError, "ASCII incompatible encoding: #{Primitive.encoding_label(@encoding)}"
      end

      @parts << text
    end

    def to_regexp
      source = Primitive.string_buffer(0, @encoding || Encodings::BINARY)
      @parts.each_with_index do |part, index|
        source << "|".ord if index > 0
        Primitive.string_append_slice(source, part, 0, part.bytesize)
      end
      Regexps.make(source, 0)
    end

    private

    def tie(encoding)
      return @encoding = encoding if @encoding.nil? || @encoding == encoding

      raise ArgumentError, "incompatible encodings: #{Encodings.at(@encoding)} and #{Encodings.at(encoding)}"
    end
  end
end
