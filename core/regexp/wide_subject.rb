# autoload: Internal::WideSubject
module Internal
  # PCRE2 reads only bytes and UTF-8, so text in any other encoding is searched as a copy, character for character.
  class WideSubject
    # Characters that Unicode lacks get numbers from here on, in its private planes.
    FIRST_STAND_IN = 0xf0000
    CODES = {}

    attr_reader :text

    # Scanning searches one String many times over.
    def self.for(string) = (last = @last)&.of?(string) ? last : (@last = new(string))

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
      converted.ord if converted.size == 1 && Transcode.convert(converted, Encodings::UTF_8, encoding, nil) == character
    rescue EncodingError
      nil
    end

    def initialize(string)
      @original = Primitive.frozen?(string) ? string : Primitive.freeze(Primitive.string_copy(string))
      @text = Primitive.string_buffer(string.bytesize, Encodings::UTF_8)
      @wide_offsets = []
      @narrow_offsets = []
      offset = 0
      offset += add_character(offset) while offset < string.bytesize
      @wide_offsets << @text.bytesize
      @narrow_offsets << offset
    end

    def of?(string)
      return true if Primitive.same?(string, @original)
      return false unless Primitive.string_encoding(string) == Primitive.string_encoding(@original)
      return false unless Primitive.string_equal(string, @original)

      @original = string if Primitive.frozen?(string)
      true
    end

    def widen(offset) = offset < 0 ? -1 : @wide_offsets[offset] || -1

    def narrow(offsets)
      Primitive.array?(offsets) ? Lists.map(offsets) { |offset| offset < 0 ? -1 : @narrow_offsets[offset] } : offsets
    end

    private

    # Returns its length.
    def add_character(offset)
      start = @text.bytesize
      code = WideSubject.unicode(Primitive.string_codepoint(@original, offset), Primitive.string_encoding(@original))
      Primitive.string_append_codepoint(@text, code)
      length = Primitive.string_character_length(@original, offset)
      @wide_offsets << start while @wide_offsets.size < offset + length
      @narrow_offsets << offset while @narrow_offsets.size < @text.bytesize
      length
    end
  end
end
