# autoload: Internal::Library_date_core

module Internal
  # Finds a date's fields in text of no fixed form, as Date._parse does. Each step removes what it has understood.
  class DateParsing
    ERA_YEARS = { "M" => 1867, "T" => 1911, "S" => 1925, "H" => 1988, "R" => 2018 }
    MONTHS = %w[jan feb mar apr may jun jul aug sep oct nov dec]
    DAYS = %w[sun mon tue wed thu fri sat]
    MONTH = "(#{MONTHS.join("|")})"
    ERA = "(c(?:e|\\.e\\.)|b(?:ce|\\.c\\.e\\.)|a(?:d|\\.d\\.)|b(?:c|\\.c\\.))(?![a-z])"
    ZONE = "(?:gmt|utc?)?[-+]\\d+(?:[,.:]\\d+(?::\\d+)?)?|" \
           "[a-z.\\s]+(?:standard|daylight)\\stime\\b|[a-z]+(?:\\sdst)?\\b"
    MERIDIEM = "[ap](?:m\\b|\\.m\\.)"
    WITH_COLONS = '\s*:\s*\d+(?:\s*:\s*\d+(?:[,.]\d*)?(?:\s*s\b)?)?'
    WITH_LETTERS = 'h(?:\s*\d+(?:\s*m)?(?:\s*\d+(?:\s*s)?)?)?'
    CLOCK = "\\d+(?:#{WITH_COLONS}|#{WITH_LETTERS})|\\d+(?=\\s*#{MERIDIEM})"
    LAST_YEAR = "('?-?\\d+(?:(?:st|nd|rd|th)\\b)?)"
    DIGITS = /('?-?)(?<!\d)(\d{2,14})(?:\s*t?\s*(\d{2,6})?(?:[,.](\d*))?)?(?:\s*(z\b|[-+]\d{1,4}\b|\[[^\]]+\]))?/i
    # The widths of the fields in a run of digits, by its length.
    DIGIT_RUNS = [
      { mday: 2 }, { yday: 3 }, { mon: 2, mday: 2 }, { year: 2, yday: 3 }, { year: 2, mon: 2, mday: 2 },
      { year: 4, yday: 3 },
      *(3..6).map { |count| { year: 4, mon: 2, mday: 2, hour: 2, min: 2, sec: 2 }.first(count).to_h }
    ].to_h { |widths| [widths.values.sum, widths] }

    # The core's matches set their user's `$~`.
    def self.quietly
      saved = Matches.last
      yield
    ensure
      Matches.remember(saved)
    end

    def self.checked(text, limit)
      text = Convert.to_str(text)
      raise ArgumentError, "string length (#{text.size}) exceeds the limit #{limit}" if limit && text.size > limit
      return text if Primitive.encoding_extends_ascii(Primitive.string_encoding(text))

      raise ArgumentError, "invalid string (not ASCII compatible)"
    end

    # In seconds, or nil.
    def self.zone_offset(zone)
      sign, digits = /\A(?:gmt|utc?)?([-+])([\d:.,]+)\z/i.match(zone)&.captures
      return offset_digits(digits)&.*(sign == "-" ? -1 : 1) if digits

      name, season = /\A(.*?)(?: (standard time|daylight time|dst))?\z/.match(zone.downcase.split.join(" ")).captures
      DateZones::SECONDS[name]&.+(season&.start_with?("d") ? 3600 : 0)
    end

    def self.offset_digits(digits)
      return Moments.simplify(digits.tr(",", ".").to_r * 3600) if digits.match?(/[.,]/)

      has_colon = digits.include?(":")
      parts = has_colon ? digits.split(":") : (digits.size.odd? ? "0#{digits}" : digits).scan(/../)
      hours, minutes, seconds = [*parts.map(&:to_i), 0, 0]
      hours * 3600 + minutes * 60 + seconds if !has_colon || (hours < 24 && minutes < 60 && seconds < 60)
    end

    def self.month_number(name) = MONTHS.index(name[0, 3].downcase) + 1
    def self.fraction(digits) = Kernel.Rational(digits.to_i, 10**digits.size)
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
      @fields[:offset] = DateParsing.zone_offset(@fields[:zone]) if @fields[:zone] && !@fields.key?(:offset)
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
      @fields[key] = completes_year && @is_short_year && year.between?(0, 99) ? DateParsing.full_year(year) : year
    end

    def clock
      take(/(?<!\d)(#{CLOCK})(?:\s*(#{MERIDIEM}))?(?:\s*(#{ZONE}))?/io) do |time, half, zone|
        whole, _, fraction = time.partition(/[,.]/)
        hour, min, sec = whole.scan(/\d+/)
        @fields[:zone] = zone if zone
        set(hour: half ? hour.to_i % 12 + (half[0].casecmp?("p") ? 12 : 0) : hour, min:, sec:)
        @fields[:sec_fraction] = DateParsing.fraction(fraction[/\d+/]) if fraction.match?(/\d/)
      end
    end

    def named_month
      day_first = /('?(?<!\d)\d+)[^-\d\s]*\s*#{MONTH}[^-\d\s']*(?:\s*(?:#{ERA})?\s*#{LAST_YEAR})?/io
      month_first = /\b#{MONTH}[^-\d\s']*\s*('?\d+)[^-\d\s']*(?:\s*,?\s*(?:#{ERA})?\s*('?-?\d+))?/io
      take(day_first) { |day, month, era, year| arrange_named(year, month, day, era) } ||
        take(month_first) { |month, day, era, year| arrange_named(year, month, day, era) }
    end

    def numeric
      take(/('?[-+]?(?<!\d)\d+)-(\d+)-('?-?\d+)/) { |*parts| arrange(*parts) } ||
        take(/\b([mtshr])(\d+)\.(\d+)\.(\d+)/i) { |*parts| in_era(*parts) } ||
        take(/('?-?(?<!\d)\d+)-#{MONTH}[^-.]*-('?-?\d+)/io) { |day, month, year| arrange_named(year, month, day) } ||
        take(/\b#{MONTH}[^-.]*-('?-?\d+)(?:-('?-?\d+))?/io) { |month, day, year| arrange_named(year, month, day) } ||
        take(%r{('?-?(?<!\d)\d+)/\s*('?\d+)(?:\D\s*('?-?\d+))?}) { |*parts| arrange(*parts) } ||
        take(/('?-?(?<!\d)\d+)\.\s*('?\d+)\.\s*('?-?\d+)/) { |*parts| arrange(*parts) }
    end

    def in_era(era, year, mon, mday) = set(year: ERA_YEARS[era.upcase] + year.to_i, mon:, mday:)

    def partial
      take(/\b(\d{2}|\d{4})?-?w(\d{2})(?:-?(\d))?\b/i) { |cwyear, cweek, cwday| set(cwyear:, cweek:, cwday:) } ||
        take(/-w-(\d)\b/i) { |cwday| set(cwday:) } ||
        take(/--(\d{2})?-(\d{2})\b/) { |mon, mday| set(mon:, mday:) } ||
        take(/--(\d{2})(\d{2})?\b/) { |mon, mday| set(mon:, mday:) } ||
        take(/(?<![,.])\b(\d{2}|\d{4})-(\d{3})\b/) { |year, yday| set(year:, yday:) } ||
        (!@text.match?(/\d-\d{3}\b/) && take(/\B-(\d{3})\b(?![-.,]+\d)/) { |yday| set(yday:) }) ||
        take(/'(\d+)\b/) { |year| set(year:) } ||
        take(/\b#{MONTH}\S*/io) { |month| set(mon: DateParsing.month_number(month)) } ||
        take(/(?<!\d)(\d+)(?:st|nd|rd|th)\b/i) { |mday| set(mday:) }
    end

    def arrange_named(year, month, day, era = nil) = arrange(year, DateParsing.month_number(month).to_s, day, era)

    # Puts three numbers in their places. One of three digits or more, or with an apostrophe, can only be the year.
    def arrange(year, month, day, era = nil)
      year, month, day = nil, year, month if day.nil?
      year, day = day, nil if year.nil? && year_like?(day)
      year, day = day, year.delete("^0-9") if year && year.getbyte(-1) > 0x39
      year, month, day = month, day, year if year_like?(month)
      year, day = day, year if year_like?(day)
      @is_short_year = false if year && (year.count("0-9") > 2 || year.count("-+") > 0)
      @is_before_christ = true if era&.start_with?("b", "B")
      @fields[:year] = year.delete_prefix("'").to_i if year
      @fields[:mon] = month.delete_prefix("'").to_i.abs if month
      @fields[:mday] = day.delete_prefix("'").to_i.abs if day
    end

    def year_like?(text) = text && (text.start_with?("'") || (text.size > 2 && text.match?(/\A[-+\d]\d\d/)))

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

    # These end with the seconds.
    def digits_before_fraction(run)
      return if run.size > 8 && run.size.odd?

      @is_short_year = false if run.size == 14
      %i[sec min hour mday mon].each { |key| set(key => run.slice!([run.size - 2, 0].max..)) unless run.empty? }
      set(year: run) unless run.empty?
    end

    def bracketed_zone(offset, name = offset)
      @fields[:zone] = name
      @fields[:offset] = DateParsing.zone_offset(offset.match?(/\A\d/) ? "+#{offset}" : offset)
    end

    def leftover
      take(/\A\s*(\d{1,2})\s*\z/) do |digits|
        set(mday: digits) if @fields[:hour] && !@fields[:mday] && digits.to_i.between?(1, 31)
        set(hour: digits) if @fields[:mday] && !@fields[:hour] && digits.to_i <= 24
      end
    end
  end
end
