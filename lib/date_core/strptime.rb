# autoload: Internal::Library_date_core

module Internal
  # Reads a date's fields as a format says, for Date._strptime.
  class DateScanner
    COMPOSITES = TimeFormat::COMPOSITES.merge("v" => "%e-%b-%Y", "+" => "%a %b %e %H:%M:%S %Z %Y")
    # A directive's field, its most digits, and its least and greatest value.
    NUMBERS = {
      d: [:mday, 2, 1, 31], e: [:mday, 2, 1, 31], H: [:hour, 2, 0, 24], k: [:hour, 2, 0, 24], I: [:hour, 2, 1, 12],
      l: [:hour, 2, 1, 12], j: [:yday, 3, 1, 366], M: [:min, 2, 0, 59], m: [:mon, 2, 1, 12], S: [:sec, 2, 0, 60],
      U: [:wnum0, 2, 0, 53], W: [:wnum1, 2, 0, 53], u: [:cwday, 1, 1, 7], V: [:cweek, 2, 1, 53], w: [:wday, 1, 0, 6],
      y: [:year, 2, 0, 99], g: [:cwyear, 2, 0, 99]
    }
    SPACE_PADDED = %i[d e H k I l]
    OTHER_DIRECTIVES = %i[Y G C A a B b h L N P p s Q Z z]
    NUMERIC_DIRECTIVES = NUMBERS.keys + %i[Y G C L N s Q]
    STEPS = {}
    PIECE = /%(?::{1,3}z|E[cCxXyY]|O[deHImMSuUVwWy]|[^EO:]|:)|\s+|./m

    # Each is a directive's letter, :spaces, :invalid, :more for a check that the text goes on, or a literal String.
    def self.steps(format)
      STEPS.clear if STEPS.size > 100
      STEPS[Strings.plain(format)] ||= DateParsing.quietly { format.b.scan(PIECE).flat_map { |piece| step(piece) } }
    end

    def self.step(piece)
      return piece.match?(/\A\s/) ? :spaces : piece unless piece.start_with?("%") && piece.size > 1
      return %i[more spaces] if piece.end_with?("n", "t")
      return :invalid if piece == "%:"
      # The empty literal hides the next directive from `width`, so that a composite's last number takes all its digits.
      return [*steps(COMPOSITES[piece[-1]]), ""] if COMPOSITES.key?(piece[-1])

      letter = piece[-1].to_sym
      NUMBERS.key?(letter) || OTHER_DIRECTIVES.include?(letter) ? letter : piece.sub("%%", "%")
    end

    def initialize(text)
      @text = text
      @offset = 0
      @fields = {}
      @century = @half_day = nil
    end

    # Nil if the text does not fit.
    def scan(format)
      steps = DateScanner.steps(format)
      index = 0
      while index < steps.size
        return nil unless follow(steps[index], steps[index += 1])
      end
      @fields[:leftover] = @text.byteslice(@offset..) if @offset < @text.bytesize
      %i[cwyear year].each { |key| @fields[key] += @century * 100 if @fields[key] } if @century
      @fields[:hour] = @fields[:hour] % 12 + @half_day if @half_day && @fields[:hour]
      @fields
    end

    private

    def follow(step, following)
      return literal(step) if Primitive.string?(step)
      return number(step, *NUMBERS[step]) if NUMBERS.key?(step)

      case step
      when :spaces then take(/\s*/)
      when :invalid then false
      when :more then @offset < @text.bytesize
      when :Y then store(:year, signed(width(4, following)))
      when :G then store(:cwyear, digits(width(4, following)))
      when :C then @century = digits(width(2, following))
      when :A, :a then store(:wday, name(TimeFormat::DAYS))
      when :B, :b, :h then store(:mon, name(TimeFormat::MONTHS)&.succ)
      when :L, :N then store(:sec_fraction, fraction(width(step == :L ? 3 : 9, following)))
      when :P, :p then @half_day = take(/a(?:m|\.m\.)/i) ? 0 : take(/p(?:m|\.m\.)/i) && 12
      when :s then store(:seconds, since_epoch)
      when :Q then store(:seconds, since_epoch&.quo(1000))
      else zone
      end
    end

    # A field takes all the digits there are, unless another number follows at once.
    def width(usual, following)
      is_number = Primitive.string?(following) ? digit?(following.getbyte(0)) : NUMERIC_DIRECTIVES.include?(following)
      is_number ? usual : @text.bytesize
    end

    def literal(text) = Primitive.string_has_bytes_at(@text, @offset, text) && (@offset += text.bytesize)
    def store(key, value) = value && (@fields[key] = value)
    def digit?(byte) = byte && byte >= 0x30 && byte <= 0x39
    def accept(byte) = @text.getbyte(@offset) == byte && (@offset += 1)

    def take(pattern)
      match = pattern.__match_at(@text, @offset) || (return nil)
      @offset = match.__end(0)
      match.__group(0)
    end

    def digits(most)
      value = nil
      while most > 0 && digit?(byte = @text.getbyte(@offset))
        value = (value || 0) * 10 + byte - 0x30
        @offset += 1
        most -= 1
      end
      value
    end

    def signed(most)
      return digits(most)&.-@ if accept("-".ord)

      accept("+".ord)
      digits(most)
    end

    def fraction(most)
      start = digit?(@text.getbyte(@offset)) ? @offset : @offset + 1
      value = signed(most)
      value && Rationals.reduced(value, 10**(@offset - start))
    end

    def since_epoch = @text.getbyte(@offset) == "+".ord ? nil : signed(@text.bytesize)

    def number(letter, key, most, least, greatest)
      value = digits(@text.getbyte(@offset) == 0x20 && SPACE_PADDED.include?(letter) && accept(0x20) ? 1 : most)
      return nil unless value && value >= least && value <= greatest

      @century ||= value >= 69 ? 19 : 20 if letter == :y || letter == :g
      @fields[key] = value
    end

    def name(names)
      short = @text.byteslice(@offset, 3)
      index = names.index { |full| full[0, 3].casecmp(short) == 0 } || (return nil)
      @offset += names[index].casecmp(@text.byteslice(@offset, names[index].size)) == 0 ? names[index].size : 3
      index
    end

    def zone
      raise ArgumentError, "invalid byte sequence in US-ASCII" unless @text.byteslice(@offset..).ascii_only?

      @fields[:zone] = take(/#{DateParsing::ZONE}/io) || (return nil)
      @fields[:offset] = DateZones.offset(@fields[:zone])
      true
    end
  end
end
