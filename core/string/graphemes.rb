# autoload: Internal::Graphemes
module Internal
  module Graphemes
    # /\X/, by encoding.
    REGEXPS = []

    # Invalid bytes stand alone, and so does each character of an encoding that is not Unicode's.
    def self.list(string)
      is_unicode = Primitive.encoding_is_unicode(Primitive.string_encoding(string))
      return Primitive.string_split_characters(string, 0) unless is_unicode

      clusters = []
      start = 0
      while start < Primitive.string_bytesize(string)
        stop = Primitive.string_skip_valid(string, start)
        if stop == start
          stop += Primitive.string_character_length(string, start)
          clusters << Strings.between(string, start, stop)
        else
          add_valid(clusters, Strings.between(string, start, stop))
        end
        start = stop
      end
      clusters
    end

    def self.add_valid(clusters, string)
      encoding = Primitive.string_encoding(string)
      regexp = REGEXPS[encoding] ||= Regexps.make(Primitive.string_buffer(8, encoding) << "\\".ord << "X".ord, 0)
      start = 0
      while start < Primitive.string_bytesize(string)
        stop = regexp.__search_as(Pattern::ANCHORED, string, start)[1]
        clusters << Strings.between(string, start, stop)
        start = stop
      end
    end
  end
end
