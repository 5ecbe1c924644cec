# autoload: Internal::Library_date_core

module Internal
  # Finds a date's fields in text of no fixed form, as Date._parse does. Each step removes what it has understood.
  class DateParsing
    ERA_YEARS = { "M" => 1867, "T" => 1911, "S" => 1925, "H" => 1988, "R" => 2018 }
    MONTHS = %w[jan feb mar apr may jun jul aug sep oct nov dec]
    DAYS = %w[sun mon tue wed thu fri sat]
    MONTH = "(#{MONTHS.join("|")})"
    ERA = "(c(?:e|\\.e\\.)|b(?:ce|\\.c\\.e\\.)|a(?:d|\\.d\\.)|b(?:c|\\.c\\.))"
    LETTERS = "(?-i:[[:alpha:]]+)"
    ZONE = "(?:gmt|utc?)?[-+]\\d+(?:[,.:]\\d+(?::\\d+)?)?|" \
           "(?-i:[[:alpha:].\\s]+)(?:standard|daylight)\\s+time\\b|#{LETTERS}(?:\\s+dst)?\\b"
    MERIDIEM = "[ap](?:m\\b|\\.m\\.)"
    WITH_COLONS = ':\s*\d+(?:\s*:\s*\d+(?:[,.]\d*)?)?'
    WITH_LETTERS = 'h(?:\s*\d+m?(?:\s*\d+s?)?)?'
    CLOCK = "(?<!\\d)\\d+\\s*(?:(?:#{WITH_COLONS}|#{WITH_LETTERS})(?:\\s*#{MERIDIEM})?|#{MERIDIEM})"
    CLOCK_FIELDS = /\A(\d+)h?(?:[\s:]*(\d+)m?(?:[\s:]*(\d+)(?:[,.](\d+))?s?)?)?(?:\s*(#{MERIDIEM}))?/i
    LAST_YEAR = "('?-?\\d+(?:(?:st|nd|rd|th)\\b)?)"
    DIGIT_ZONE = 'z\b|[-+]\d{1,4}\b|\[[-+]?\d[^\]]*\]'
    DIGITS = /([-+]?)(?<!\d)(\d{2,14})(?:\s*t?\s*(\d{2,6})?(?:[,.](\d*))?)?(?:\s*(#{DIGIT_ZONE}))?/i
    # The widths of the fields in a run of digits, by its length.
    DIGIT_RUNS = [
      { mday: 2 }, { yday: 3 }, { mon: 2, mday: 2 }, { year: 2, yday: 3 }, { year: 2, mon: 2, mday: 2 },
      { year: 4, yday: 3 },
      *(3..6).map { |count| { year: 4, mon: 2, mday: 2, hour: 2, min: 2, sec: 2 }.first(count).to_h }
    ].to_h { |widths| [widths.values.sum, widths] }

    # Keeps the caller's `$~`, which the matches in the block would otherwise set.
    def self.quietly
      saved = Matches.last
      yield
    ensure
      Matches.remember(saved)
    end

    def self.checked(text, limit)
      text = Convert.to_str(text)
      if !limit.nil? && text.bytesize > Convert.to_long(limit) && limit >= 0
        raise ArgumentError, "string length (#{text.bytesize}) exceeds the limit #{limit}"
      end

      ascii_compatible(text, "string")
    end

    def self.ascii_compatible(text, role)
      text = Convert.to_str(text)
      text.encoding.ascii_compatible? ? text : raise(ArgumentError, "#{role} should have ASCII compatible encoding")
    end

    def self.month_number(name) = MONTHS.index(name[0, 3].downcase) + 1
    def self.fraction(digits) = Rationals.reduced(digits.to_i, 10**digits.size)
    def self.full_year(year, first = 69) = year + (year >= first ? 1900 : 2000)

    def initialize(text)
      @text = text.gsub(%r{[^-+',./:@[:alnum:]\[\]]+}, " ")
      @fields = {}
    end

    def parse(completes_year)
      @is_short_year = true
      take(%r{\b(#{DAYS.join("|")})[^-/\d\s]*}io) { |name| @fields[:wday] = DAYS.index(name.downcase) }
      clock
      named_month || numeric || partial || digits
      take(/\b(bc\b|bce\b|b\.c\.|b\.c\.e\.)/i) { @is_before_christ = true }
      leftover
      %i[year cwyear].each { |key| complete(key, completes_year) }
      @fields[:offset] = DateZones.offset(@fields[:zone]) if @fields[:zone] && !@fields[:offset]
      @fields
    end

    private

    def take(pattern)
      match = pattern.__search(@text, 0) or return false
      @text = "#{match.__before} #{match.__after}"
      yield(*match.__captures)
      true
    end

    def set(**numbers) = numbers.each { |key, digits| @fields[key] = digits.to_i if digits }

    def complete(key, completes_year)
      return unless (year = @fields[key])

      year = 1 - year if @is_before_christ
      is_short = completes_year && @is_short_year && Bounds.within?(year, 0, 99)
      @fields[key] = is_short ? DateParsing.full_year(year) : year
    end

    def clock
      take(/(#{CLOCK})(?:\s*(#{ZONE}))?/io) do |time, zone|
        hour, min, sec, fraction, half = CLOCK_FIELDS.__search(time, 0).__captures
        @fields[:zone] = zone if zone
        set(hour: half ? Convert.to_c_int(hour.to_i) % 12 + (half.start_with?("p", "P") ? 12 : 0) : hour, min:, sec:)
        @fields[:sec_fraction] = DateParsing.fraction(fraction) if fraction
      end
    end

    def named_month
      day_first = /('?(?<!\d)\d+)[^-\d\s]*\s*#{MONTH}[^-\d\s']*(?:\s*(?:\b#{ERA}(?!(?<!\.)[a-z]))?\s*#{LAST_YEAR})?/io
      month_first = /\b#{MONTH}[^-\d\s']*\s*('?\d+)[^-\d\s']*(?:\s*+,?\s*+#{ERA}?\s*('?-?\d+))?/io
      take(day_first) { |day, month, era, year| arrange_named(year, month, day, era) } ||
        take(month_first) { |month, day, era, year| arrange_named(year, month, day, era) }
    end

    def numeric
      take(/('?[-+]?(?<!\d)\d+)-(\d+)-('?-?\d+)/) { |*parts| arrange(*parts) } ||
        take(/\b([mtshr])(\d+)\.(\d+)\.(\d+)/i) { |*parts| in_era(*parts) } ||
        take(%r{('?-?(?<!\d)\d+)-#{MONTH}[^-/.]*-('?-?\d+)}io) { |day, month, year| arrange_named(year, month, day) } ||
        take(%r{\b#{MONTH}[^-/.]*-('?-?\d+)(?:-('?-?\d+))?}io) { |mon, day, year| arrange_named(year, mon, day) } ||
        take(%r{('?-?(?<!\d)\d+)/\s*('?\d+)(?:\D\s*('?-?\d+))?}) { |*parts| arrange(*parts) } ||
        take(/('?-?(?<!\d)\d+)\.\s*('?\d+)\.\s*('?-?\d+)/) { |*parts| arrange(*parts) }
    end

    def in_era(era, year, mon, mday) = set(year: ERA_YEARS[era.upcase] + year.to_i, mon:, mday:)

    def partial
      take(/\b(\d{2}|\d{4})?-?w(\d{2})(?:-?(\d))?\b/i) { |cwyear, cweek, cwday| set(cwyear:, cweek:, cwday:) } ||
        take(/-w-(\d)\b/i) { |cwday| set(cwday:) } ||
        take(/--(\d{2})?-(\d{2})\b/) { |mon, mday| set(mon:, mday:) } ||
        take(/--(\d{2})(\d{2})?\b/) { |mon, mday| set(mon:, mday:) } ||
        day_of_year ||
        take(/'(\d+)\b/) { |year| set(year:) } ||
        take(/\b#{MONTH}\S*/io) { |month| set(mon: DateParsing.month_number(month)) } ||
        take(/(?<!\d)(\d+)(?:st|nd|rd|th)\b/i) { |mday| set(mday:) }
    end

    # Not where the digits may be a fraction or a year that a zone follows.
    def day_of_year
      is_fraction = @text.match?(/[,.](?:\d{2}|\d{4})-\d{3}\b/)
      return true if !is_fraction && take(/\b(\d{2}|\d{4})-(\d{3})\b/) { |year, yday| set(year:, yday:) }

      !@text.match?(/\d-\d{3}\b/) && take(/\b-(\d{3})\b/) { |yday| set(yday:) }
    end

    def arrange_named(year, month, day, era = nil) = arrange(year, DateParsing.month_number(month).to_s, day, era)

    # Puts three numbers in their places. One of three digits or more, or with an apostrophe, can only be the year.
    def arrange(year, month, day, era = nil)
      year, month, day = nil, year, month if day.nil?
      year, day = day, nil if year.nil? && year_like?(day)
      year, day = day, year.delete("^-0-9") if year && year.getbyte(-1) > 0x39
      year, month, day = month, day, year if year_like?(month)
      year, day = day, year if year_like?(day)
      @is_short_year = false if year && (year.count("0-9") > 2 || year.count("-+") > 0)
      @is_before_christ = true if era&.start_with?("b", "B")
      @fields[:year] = year.delete_prefix("'").to_i if year
      @fields[:mon] = month.delete_prefix("'").to_i.abs if month
      @fields[:mday] = day.delete_prefix("'").to_i.abs if day
    end

    def year_like?(text) = text && (text.start_with?("'") || text.size > 2)

    def digits
      take(DIGITS) do |sign, run, time, fraction, zone|
        fraction && !time ? digits_before_fraction(run) : date_digits(run)
        @fields[:year] = -@fields[:year] if sign.end_with?("-") && @fields[:year]
        if time&.size&.even?
          fraction ? digits_before_fraction(time) : set(**%i[hour min sec].zip(time.scan(/../)).to_h)
        end
        @fields[:sec_fraction] = DateParsing.fraction(fraction) if fraction
        zone&.start_with?("[") ? bracketed_zone(*zone[1...-1].split(":", 2)) : zone && (@fields[:zone] = zone)
      end
    end

    def date_digits(run)
      @is_short_year = false if run.size >= 8
      DIGIT_RUNS[run.size]&.each { |key, width| set(key => run.slice!(0, width)) }
    end

    # Digits that a fraction follows are read from the right, starting with the seconds.
    def digits_before_fraction(run)
      return if run.size > 8 && run.size.odd?

      @is_short_year = false if run.size == 14
      %i[sec min hour mday mon].each { |key| set(key => run.slice!(Bounds.max(run.size - 2, 0)..)) unless run.empty? }
      set(year: run) unless run.empty?
    end

    def bracketed_zone(offset, name = offset)
      @fields[:zone] = name
      @fields[:offset] = DateZones.offset(offset.match?(/\A\d/) ? "+#{offset}" : offset)
    end

    def leftover
      take(/\A\s*(\d{1,2})\s*\z/) do |digits|
        set(mday: digits) if @fields[:hour] && !@fields[:mday] && Bounds.within?(digits.to_i, 1, 31)
        set(hour: digits) if @fields[:mday] && !@fields[:hour] && digits.to_i <= 24
      end
    end
  end
end
