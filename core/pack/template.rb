# autoload: PackTemplate
module Internal
  # Reads the directives of a template for `pack` or `unpack`, one at a time.
  class PackTemplate
    # Size, signedness, and whether it is big-endian where that is not the machine's choice.
    INTEGERS = {
      C: [1, false], c: [1, true], S: [2, false], s: [2, true], I: [4, false], i: [4, true], L: [4, false], l: [4, true],
      Q: [8, false], q: [8, true], J: [8, false], j: [8, true],
      n: [2, false, true], N: [4, false, true], v: [2, false, false], V: [4, false, false]
    }.freeze
    FLOATS = {
      d: [8], D: [8], f: [4], F: [4], e: [4, true, false], E: [8, true, false], g: [4, true, true], G: [8, true, true]
    }.freeze
    MODIFIABLE = "sSiIlLqQjJ"
    LETTERS = Array.new(128) { |byte| Primitive.symbol_from_string(Primitive.string_from_byte(byte, Encodings::US_ASCII)) }.freeze

    BASE64 = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/="
    UUENCODE = "`!\"\#$%&'()*+,-./0123456789:;<=>?@ABCDEFGHIJKLMNOPQRSTUVWXYZ[\\]^_`"

    # `count` is nil if none is given; `kind` is :integer, :float or the letter.
    attr_reader :letter, :kind, :count, :size, :is_signed, :is_big_endian

    def initialize(text)
      @text = Strings.snapshot(Convert.to_str(text))
      @offset = 0
      Strings.check_extends_ascii(@text)
    end

    def star? = @is_star

    # False at the end.
    def advance
      @byte = next_significant_byte or return false
      @letter = LETTERS[@byte]
      layout = INTEGERS[@letter]
      @kind = layout ? :integer : ((layout = FLOATS[@letter]) ? :float : @letter)
      @size, @is_signed, @is_big_endian = layout
      @is_big_endian = Primitive.big_endian_machine? if @is_big_endian.nil?
      read_modifiers
      read_count
      true
    end

    def unknown(method)
      return ArgumentError.new("% is not supported") if @letter == :%

      shown = @byte >= 32 && @byte < 127 ? @byte.chr : Quoting.byte_escape(@byte)
      ArgumentError.new("unknown #{method} directive '#{shown}' in '#{printable_text}'")
    end

    private

    def printable_text
      return @text if Primitive.string_count_selected(@text, ["\0-\x1f"]) == 0

      @text.chars.map { |character| character.ord < 32 ? Quoting.byte_escape(character.ord) : character }.join
    end

    def peek = Primitive.string_byte_at(@text, @offset)

    def next_significant_byte
      while (byte = peek)
        @offset += 1
        if byte == 35
          @offset = Primitive.string_find_byte(@text, 10, @offset)
          return if @offset < 0
        elsif byte != 32 && (byte < 9 || byte > 13)
          return byte
        end
      end
    end

    def read_modifiers
      has_order = false
      while (byte = peek) == 95 || byte == 33 || byte == 60 || byte == 62 # _ ! < >
        if Primitive.string_find_byte(MODIFIABLE, @byte, 0) < 0
          raise ArgumentError, "'#{byte.chr}' allowed only after types #{MODIFIABLE}"
        end

        if byte == 60 || byte == 62
          raise RangeError, "Can't use both '<' and '>'" if has_order

          has_order = true
          @is_big_endian = byte == 62
        elsif @letter == :l || @letter == :L
          @size = 8
        end
        @offset += 1
      end
    end

    def read_count
      @count = nil
      @is_star = peek == 42
      return @offset += 1 if @is_star

      while (byte = peek) && byte >= 48 && byte <= 57
        @count = ((@count || 0) * 10) + byte - 48
        raise RangeError, "pack length too big" if @count > 0x7fff_ffff_ffff_ffff

        @offset += 1
      end
      @count = Strings::LONGEST if @count && @count > Strings::LONGEST
    end
  end
end
