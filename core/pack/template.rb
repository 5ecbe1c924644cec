# autoload: Internal::PackTemplate
module Internal
  # Reads a template for `pack` or `unpack`.
  class PackTemplate
    # Size, signedness, and whether it is big-endian where that is not the machine's choice.
    INTEGERS = {
      C: [1, false], c: [1, true], S: [2, false], s: [2, true],
      I: [4, false], i: [4, true], L: [4, false], l: [4, true],
      Q: [8, false], q: [8, true], J: [8, false], j: [8, true],
      n: [2, false, true], N: [4, false, true], v: [2, false, false], V: [4, false, false]
    }.freeze
    FLOATS = {
      d: [8], D: [8], f: [4], F: [4], e: [4, true, false], E: [8, true, false], g: [4, true, true], G: [8, true, true]
    }.freeze
    MODIFIABLE = "sSiIlLqQjJ"

    BASE64 = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/="
    UUENCODE = "`!\"\#$%&'()*+,-./0123456789:;<=>?@ABCDEFGHIJKLMNOPQRSTUVWXYZ[\\]^_`"

    RECORD_LETTERS = "CcSsIiLlQqJjnNvVdDfFeEgGxX"
    LONGEST_RECORD_RUN = 64
    FIELD_SIGNED = 16
    FIELD_FLOAT = 32
    FIELD_BIG_ENDIAN = 64
    FIELD_FORWARD = 0
    FIELD_BACK = 128

    CACHE_LIMIT = 200
    CACHE = {}
    # By its byte, the Directive for a letter that has no count or modifier. A template may have thousands of those.
    BARE = Array.new(256)

    class Directive
      # `kind` is :integer, :float or the letter. `count` is nil for "*".
      attr_accessor :byte, :kind, :count, :has_count, :size, :is_signed, :is_big_endian
      # The error in a malformed one, which is raised only once the directives before it have been carried out.
      attr_accessor :fault

      def initialize = @byte = @kind = @count = @has_count = @size = @is_signed = @is_big_endian = @fault = nil
    end

    # `record` is nil, unless the template is just numbers with short counts, "x" and "X". Then it has a byte for each,
    # as runtime/string/pack.c reads them. `start` is nil, or the position of an "@" that comes before them.
    attr_reader :record, :start

    def self.for(text)
      CACHE[Strings.plain(text)] || begin
        CACHE.clear if CACHE.size >= CACHE_LIMIT
        CACHE[Strings.plain(text)] = new(text)
      end
    end

    def self.unknown(method, directive, text)
      return Primitive.class_of(directive.fault).new(directive.fault.message) if directive.fault
      return ArgumentError.new("% is not supported") if directive.kind == :%

      byte = directive.byte
      shown = byte >= 32 && byte < 127 ? byte.chr : Format.render("\\x%02x", [byte])
      ArgumentError.new("unknown #{method} directive '#{shown}' in '#{printable(text)}'")
    end

    def self.printable(text)
      is_plain = Primitive.string_is_valid(text) && Primitive.string_count_selected(text, ["\0-\x1f\x7f"]) == 0
      is_plain ? text : Escapes.non_ascii(text)
    end

    def initialize(text)
      Strings.check_extends_ascii(text)
      @text = Primitive.string_copy(text)
      @offset = 0
      @directives = @start = nil
      @record = (translated_record if Primitive.string_bytesize(text) > LONGEST_RECORD_RUN) || as_record
    end

    def directives = @directives || read_directives

    private

    def read_directives
      @offset = 0
      directives = []
      while (byte = next_significant_byte)
        directives << (bare? ? BARE[byte] ||= read_directive(byte) : read_directive(byte))
      end
      @directives = directives
    rescue ArgumentError, RangeError => error
      @directives = directives << Directive.new.tap { it.fault = error }
    end

    # A long template is usually a few bare letters repeated, and then needs no Directives.
    def translated_record
      start = /\A@\d{1,9}/.__search(@text, 0)&.__group(0) if peek == 64 && Primitive.string_is_ascii(@text)
      letters = Primitive.string_copy_as(start ? Strings.from(@text, start.bytesize) : @text, Encodings::BINARY)
      return unless Primitive.string_count_selected(letters, [RECORD_LETTERS]) == Primitive.string_bytesize(letters)

      @start = start && Strings.from(start, 1).to_i
      letters.tr(RECORD_LETTERS, PackTemplate.for(RECORD_LETTERS).record)
    end

    # Counts and modifiers all come before "A", except "_".
    def bare? = (byte = peek) && byte >= 65 && byte != 95

    def as_record
      record = Primitive.string_buffer(directives.size, Encodings::BINARY)
      directives.__each_element do |directive|
        field = field(directive)
        count = directive.count
        return unless field && count && count >= 1 && count <= LONGEST_RECORD_RUN

        Primitive.string_append_byte(record, field) while (count -= 1) >= 0
      end
      record unless Primitive.string_is_empty(record)
    end

    def field(directive)
      return FIELD_FORWARD if directive.kind == :x
      return FIELD_BACK if directive.kind == :X
      return unless directive.size

      kind = directive.kind == :float ? FIELD_FLOAT : (directive.is_signed ? FIELD_SIGNED : 0)
      directive.size | kind | (directive.is_big_endian ? FIELD_BIG_ENDIAN : 0)
    end

    def read_directive(byte)
      directive = Directive.new
      directive.byte = byte
      letter = Primitive.symbol_from_string(Primitive.string_from_byte(byte, Encodings::BINARY))
      directive.kind = INTEGERS[letter] ? :integer : (FLOATS[letter] ? :float : letter)
      directive.size, directive.is_signed, is_big_endian = INTEGERS[letter] || FLOATS[letter]
      directive.is_big_endian = is_big_endian.nil? ? Primitive.big_endian_machine? : is_big_endian
      read_modifiers(directive, letter) unless byte == 0
      start = @offset
      directive.count = read_count
      # A bare "@" stands for "@0" in `unpack`, except as the template's last byte.
      directive.has_count = @offset > start || @offset == Primitive.string_bytesize(@text)
      directive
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

    def read_modifiers(directive, letter)
      has_order = false
      while (byte = peek) == 95 || byte == 33 || byte == 60 || byte == 62 # _ ! < >
        if Primitive.string_find_byte(MODIFIABLE, directive.byte, 0) < 0
          raise ArgumentError, "'#{byte.chr}' allowed only after types #{MODIFIABLE}"
        end

        if byte == 60 || byte == 62
          raise RangeError, "Can't use both '<' and '>'" if has_order

          has_order = true
          directive.is_big_endian = byte == 62
        elsif letter == :l || letter == :L
          directive.size = 8
        end
        @offset += 1
      end
    end

    def read_count
      if peek == 42
        @offset += 1
        return
      end

      count = nil
      while (byte = peek) && byte >= 48 && byte <= 57
        count = ((count || 0) * 10) + byte - 48
        raise RangeError, "pack length too big" if count > 0x7fff_ffff_ffff_ffff

        @offset += 1
      end
      count ? Convert.to_long(count) : 1
    end
  end
end
