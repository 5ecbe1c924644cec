# autoload: Internal::Library_date_core

module Internal
  # Reads a date's fields as a format says, for Date._strptime.
  class DateScanner
    COMPOSITES = TimeFormat::COMPOSITES.merge("v" => "%e-%b-%Y", "+" => "%a %b %e %H:%M:%S %Z %Y", "n" => " ", "t" => " ")
    # A directive's field, its most digits, and its range.
    NUMBERS = {
      "d" => [:mday, 2, 1..31], "e" => [:mday, 2, 1..31], "H" => [:hour, 2, 0..24], "k" => [:hour, 2, 0..24],
      "I" => [:hour, 2, 1..12], "l" => [:hour, 2, 1..12], "j" => [:yday, 3, 1..366], "M" => [:min, 2, 0..59],
      "m" => [:mon, 2, 1..12], "S" => [:sec, 2, 0..60], "U" => [:wnum0, 2, 0..53], "W" => [:wnum1, 2, 0..53],
      "u" => [:cwday, 1, 1..7], "V" => [:cweek, 2, 1..53], "w" => [:wday, 1, 0..6], "y" => [:year, 2, 0..99],
      "g" => [:cwyear, 2, 0..99]
    }
    NUMERIC_DIRECTIVE = /\A(?:\d|%[EO]?[CDdeFGgHIjkLlMmNQRrSsTUuVvWwXxYy])/

    def initialize(text)
      @text = text
      @fields = {}
    end

    # Nil if the text does not fit.
    def scan(format)
      return unless follow(format)

      @fields[:leftover] = @text unless @text.empty?
      %i[cwyear year].each { |key| @fields[key] += @century * 100 if @century && @fields[key] }
      @fields[:hour] = @fields[:hour] % 12 + @half_day if @half_day && @fields[:hour]
      @fields
    end

    private

    def take(pattern)
      match = pattern.match(@text) or return
      @text = match.post_match
      match[0]
    end

    def follow(format)
      pieces = format.scan(/%[-0^#_]*:{0,3}[EO]?.|\s+|./m)
      pieces.each_with_index.all? do |piece, index|
        if piece.start_with?("%") && piece.size > 1 then directive(piece[-1], NUMERIC_DIRECTIVE.match?(pieces[index + 1]))
        elsif piece.match?(/\s/) then take(/\A\s*/)
        else @text.start_with?(piece) && (@text = @text.delete_prefix(piece))
        end
      end
    end

    # `is_bounded` is for a field that another number follows at once.
    def directive(letter, is_bounded)
      return follow(COMPOSITES[letter]) if COMPOSITES.key?(letter)
      return number(letter, *NUMBERS[letter]) if NUMBERS.key?(letter)

      case letter
      when "Y", "G"
        @century = nil
        store(letter == "Y" ? :year : :cwyear, take(is_bounded ? /\A[-+]?\d{1,4}/ : /\A[-+]?\d+/), &:to_i)
      when "C" then @century = take(is_bounded ? /\A[-+]?\d{1,2}/ : /\A[-+]?\d+/)&.to_i
      when "A", "a" then store(:wday, name(TimeFormat::DAYS)) { |index| index }
      when "B", "b", "h" then store(:mon, name(TimeFormat::MONTHS), &:succ)
      when "L", "N"
        store(:sec_fraction, take(is_bounded ? /\A\d{1,#{letter == "L" ? 3 : 9}}/ : /\A\d+/)) { DateParsing.fraction(it) }
      when "P", "p" then @half_day = take(/\A[ap](?:m|\.m\.)/i)&.then { |half| half[0].casecmp?("p") ? 12 : 0 }
      when "s" then store(:seconds, take(/\A-?\d+/), &:to_i)
      when "Q" then store(:seconds, take(/\A-?\d+/)) { |digits| Rational(digits.to_i, 1000) }
      when "Z", "z" then store(:zone, take(/\A(?:#{DateParsing::ZONE})/io), &:itself) && zone
      else take(/\A#{Regexp.escape(letter == "%" ? letter : "%#{letter}")}/)
      end
    end

    def store(key, found) = found && (@fields[key] = yield(found))

    def zone
      @fields[:offset] = DateParsing.zone_offset(@fields[:zone])
      true
    end

    def name(names)
      found = take(/\A(?:#{[*names, *names.map { it[0, 3] }].join("|")})/i)
      found && names.index { |each| each[0, 3].casecmp?(found[0, 3]) }
    end

    def number(letter, key, width, range)
      value = take("deHkIlUW".include?(letter) ? /\A(?: \d|\d{1,2})/ : /\A\d{1,#{width}}/)&.to_i
      return unless range.cover?(value)

      @century ||= value >= 69 ? 19 : 20 if letter == "y" || letter == "g"
      @fields[key] = value
    end
  end
end
