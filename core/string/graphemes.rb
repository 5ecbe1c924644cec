# autoload: Internal::Graphemes
module Internal
  module Graphemes
    CLUSTER = /\X/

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
      text = Primitive.string_buffer(0, Encodings::UTF_8)
      Primitive.string_append_converted(text, string, 0)
      Primitive.freeze(text)
      text_offset = offset = 0
      while text_offset < Primitive.string_bytesize(text)
        cluster = CLUSTER.__match_at(text, text_offset).__group(0)
        text_offset += Primitive.string_bytesize(cluster)
        stop = Primitive.string_advance(string, offset, Primitive.string_length(cluster))
        clusters << Strings.between(string, offset, stop)
        offset = stop
      end
    end
  end
end
