# autoload: Internal::Graphemes
module Internal
  module Graphemes
    # /\X/, by encoding.
    REGEXPS = []

    def self.list(string)
      clusters = []
      each(string) { |cluster| clusters << cluster }
      clusters
    end

    # Invalid bytes stand alone, and so does each character of an encoding that is not Unicode's.
    def self.each(string, &)
      return string.__each_char(&) unless Primitive.encoding_is_unicode(Primitive.string_encoding(string))

      string = Strings.snapshot(string)
      return each_valid(string, &) if Primitive.string_is_valid(string)

      start = 0
      while start < Primitive.string_bytesize(string)
        stop = Primitive.string_skip_valid(string, start)
        if stop == start
          stop += Primitive.string_character_length(string, start)
          yield Strings.between(string, start, stop)
        else
          each_valid(Strings.between(string, start, stop), &)
        end
        start = stop
      end
    end

    def self.each_valid(string)
      encoding = Primitive.string_encoding(string)
      regexp = REGEXPS[encoding] ||= Regexps.make(Primitive.string_buffer(8, encoding) << "\\".ord << "X".ord, 0)
      start = 0
      while start < Primitive.string_bytesize(string)
        stop = regexp.__search_as(Pattern::ANCHORED, string, start)[1]
        yield Strings.between(string, start, stop)
        start = stop
      end
    end
  end
end
