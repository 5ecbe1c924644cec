# autoload: WideSubject
module Internal
  # PCRE2 reads only bytes and UTF-8, so text in any other encoding is searched as a copy, character for character.
  class WideSubject
    # Characters that Unicode lacks get numbers from here on, in its private planes.
    FIRST_STAND_IN = 0xf0000
    CODES = {}

    attr_reader :text

    # Scanning searches one String many times over.
    def self.for(string) = @last&.of?(string) ? @last : (@last = new(string))

    def self.unicode(code, encoding)
      return code if code < 0x80 || Primitive.encoding_is_unicode(encoding)

      CODES[code << 8 | encoding] ||= transcoded(code, encoding) || FIRST_STAND_IN + CODES.size
    end

    def self.legacy?(encoding) = encoding != Encodings::BINARY && !Primitive.encoding_is_unicode(encoding)

    # The numbers of the characters that lie from `low` to `high` in the encoding's own order.
    def self.between(low, high, encoding)
      first, last = Lists.map([low, high]) do |wide|
        wide < 0x80 ? wide : CODES.find { |key, known| known == wide && key & 0xff == encoding }[0] >> 8
      end
      (first..last).filter_map { |code| unicode(code, encoding) if character(code, encoding) }
    end

    # nil if the encoding has no such character.
    def self.character(code, encoding)
      character = Primitive.string_buffer(4, encoding)
      character if Primitive.string_append_codepoint(character, code) && Primitive.string_is_valid(character)
    end

    # Only a character that converts back to itself is sure to be told apart from the others.
    def self.transcoded(code, encoding)
      character = character(code, encoding)
      converted = Transcode.convert(character, encoding, Encodings::UTF_8, nil)
      return nil unless converted.size == 1 && Transcode.convert(converted, Encodings::UTF_8, encoding, nil) == character

      converted.ord
    rescue EncodingError
      nil
    end

    def initialize(string)
      @original = Primitive.freeze(Primitive.string_copy(string))
      @text = Primitive.string_buffer(string.bytesize, Encodings::UTF_8)
      encoding = Primitive.string_encoding(string)
      offset = 0
      while offset < string.bytesize
        Primitive.string_append_codepoint(@text, WideSubject.unicode(Primitive.string_codepoint(string, offset), encoding))
        offset += Primitive.string_character_length(string, offset)
      end
    end

    def of?(string)
      Primitive.string_encoding(string) == Primitive.string_encoding(@original) && Primitive.string_equal(string, @original)
    end

    def widen(offset) = carry(offset, @original, @text)
    def narrow(offsets) = Primitive.array?(offsets) ? Lists.map(offsets) { |offset| carry(offset, @text, @original) } : offsets

    private

    def carry(offset, from, to)
      offset < 0 || offset > from.bytesize ? -1 : Primitive.string_offset_of(to, Primitive.string_index_of(from, offset))
    end
  end
end
