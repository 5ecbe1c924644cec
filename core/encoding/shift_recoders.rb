# autoload: Internal::ShiftRecoders
module Internal
  # The recoders for ISO-2022-JP and Microsoft's variants of it, in which escape sequences shift between character sets.
  module ShiftRecoders
    ESCAPE = 0x1b
    SHIFT_OUT = 0x0e
    SHIFT_IN = 0x0f
    SHIFTS = { "\e(B" => :ascii, "\e(J" => :ascii, "\e$@" => :old_kanji, "\e$B" => :kanji }.freeze
    MICROSOFT_SHIFTS = { **SHIFTS, "\e(I" => :kana, "\x0e" => :kana, "\x0f" => :ascii }.freeze

    # What marks each set's characters in stateless-ISO-2022-JP, and half-width kana in CP51932.
    PREFIXES = { old_kanji: 0x90, kanji: 0x92, kana: 0x8e }.freeze

    def self.for(step)
      target = Encodings.name(Primitive.conversion_target(step))
      return (target == "CP50220" ? KanaWidener : Writer).new(step) if Route.encodes?(step)

      (target == "CP51932" ? MicrosoftReader : Reader).new(step)
    end

    class Reader < StatefulRecoders::Careful
      def initialize(step)
        super
        @set = :ascii
      end

      private

      def shifts = SHIFTS

      def measure(bytes)
        size = Primitive.string_bytesize(bytes)
        return size if shifts.key?(bytes)

        first = Primitive.string_byte(bytes, 0)
        return shifts.any? { |shift, _| shift.start_with?(bytes) } ? TRUNCATED : INVALID if first == ESCAPE
        return INVALID unless begins_character?(first)
        return 1 if @set == :ascii || @set == :kana

        size == 1 ? TRUNCATED : Bounds.within?(Primitive.string_byte(bytes, 1), 0x21, 0x7e) ? 2 : INVALID
      end

      def begins_character?(byte)
        @set == :ascii ? byte < 0x80 && byte != SHIFT_OUT && byte != SHIFT_IN : Bounds.within?(byte, 0x21, 0x7e)
      end

      def translate(character)
        output = Recoder.bytes
        if shifts.key?(character)
          @set = shifts[character]
        elsif (set = set_of(character)) == :ascii
          output << character
        else
          output << PREFIXES[set] if prefixes?(set)
          character.__each_byte { |byte| output << (byte | 0x80) }
        end
        output
      end

      def set_of(_character) = @set
      def prefixes?(_set) = true
    end

    class MicrosoftReader < Reader
      KANJI_ROWS = {
        old_kanji: [0x21..0x28, 0x30..0x74], kanji: [0x21..0x28, 0x2d..0x2d, 0x30..0x74, 0x79..0x7c]
      }.freeze

      private

      def shifts = MICROSOFT_SHIFTS

      def begins_character?(byte)
        return KANJI_ROWS[@set].any? { |rows| rows.cover?(byte) } if KANJI_ROWS.key?(@set)

        Bounds.within?(byte, 0xa1, 0xdf) || (@set == :ascii ? byte <= 0x92 : Bounds.within?(byte, 0x21, 0x5f))
      end

      def set_of(character) = @set == :ascii && Primitive.string_byte(character, 0) >= 0xa1 ? :kana : @set
      def prefixes?(set) = set == :kana
    end

    class Writer < StatefulRecoders::Careful
      def initialize(step)
        super
        @set = :ascii
      end

      private

      def translate(character)
        bytes = Primitive.string_bytes(character)
        return if shifts?(bytes[0])

        set = PREFIXES.key(bytes[0])
        bytes.shift if set
        output = shift_to(set || (bytes.size == 1 ? :ascii : :kanji))
        bytes.each { |byte| output << (byte & 0x7f) }
        output
      end

      def closing = shift_to(:ascii)
      def shifts?(byte) = byte == ESCAPE || byte == SHIFT_OUT || byte == SHIFT_IN

      def shift_to(set)
        output = Recoder.bytes
        output << MICROSOFT_SHIFTS.key(set) unless set == @set
        @set = set
        output
      end
    end

    # CP50220 has only full-width kana. One that can be voiced is held back, in case its mark comes next.
    class KanaWidener < Writer
      VOICING_MARK = 0xde

      private

      def translate(character)
        return if shifts?(Primitive.string_byte(character, 0))

        kana = Primitive.string_byte(character, 0) == PREFIXES[:kana] ? Primitive.string_byte(character, 1) : 0
        return release(kana) if @held && kana > 0 && voiced(@held, kana) >= 0

        output = release(nil)
        return output << super if Primitive.conversion_lookup(@step, kana) < 0

        @held = kana
        voiced(kana, VOICING_MARK) < 0 ? output << release(nil) : output
      end

      def closing = release(nil) << super
      def voiced(kana, mark) = Primitive.conversion_lookup(@step, (kana << 16) | mark)

      def release(mark)
        return Recoder.bytes unless @held

        code = mark ? voiced(@held, mark) : Primitive.conversion_lookup(@step, @held)
        @held = nil
        shift_to(:kanji) << (code >> 8) << (code & 0xff)
      end
    end
  end
end
