# autoload: Internal::Library_date_core

module Internal
  # Finds a date's fields in text of no fixed form, as Date._parse does. Each step removes what it has understood.
  class DateParsing
    ERA_YEARS = { "M" => 1867, "T" => 1911, "S" => 1925, "H" => 1988, "R" => 2018 }
    MONTHS = %w[jan feb mar apr may jun jul aug sep oct nov dec]
    DAYS = %w[sun mon tue wed thu fri sat]
    ZONE_HOURS = {
      "z" => 0, "ut" => 0, "utc" => 0, "gmt" => 0, "wet" => 0, "bst" => 1, "cet" => 1, "met" => 1, "mez" => 1,
      "wat" => 1, "west" => 1, "cest" => 2, "mest" => 2, "mesz" => 2, "eet" => 2, "sast" => 2, "eest" => 3, "msk" => 3,
      "eat" => 3, "ist" => 5.5r, "sgt" => 8, "hkt" => 8, "awst" => 8, "jst" => 9, "kst" => 9, "acst" => 9.5r,
      "aest" => 10, "aedt" => 11, "nzst" => 12, "nzdt" => 13, "ndt" => -2.5r, "nst" => -3.5r, "adt" => -3, "brt" => -3,
      "ast" => -4, "edt" => -4, "est" => -5, "cdt" => -5, "cst" => -6, "mdt" => -6, "mst" => -7, "pdt" => -7,
      "pst" => -8, "akdt" => -8, "akst" => -9, "hst" => -10, "eastern" => -5, "central" => -6, "mountain" => -7,
      "pacific" => -8,
      **"abcdefghiklm".chars.zip(1..12).to_h, **"nopqrstuvwxy".chars.zip(-1.downto(-12)).to_h
    }
    MONTH = "(#{MONTHS.join("|")})"
    ERA = "(c(?:e|\\.e\\.)|b(?:ce|\\.c\\.e\\.)|a(?:d|\\.d\\.)|b(?:c|\\.c\\.))(?![a-z])"
    ZONE = "(?:gmt|utc?)?[-+]\\d+(?:[,.:]\\d+(?::\\d+)?)?|[a-z.\\s]+(?:standard|daylight)\\stime\\b|[a-z]+(?:\\sdst)?\\b"
    MERIDIEM = "[ap](?:m\\b|\\.m\\.)"
    LAST_MATCH = 0
    # The widths of the fields in a run of digits, by its length.
    DIGIT_RUNS = [
      { mday: 2 }, { yday: 3 }, { mon: 2, mday: 2 }, { year: 2, yday: 3 }, { year: 2, mon: 2, mday: 2 },
      { year: 4, yday: 3 }, *(3..6).map { |count| { year: 4, mon: 2, mday: 2, hour: 2, min: 2, sec: 2 }.first(count).to_h }
    ].to_h { |widths| [widths.values.sum, widths] }

    # The core's matches set their user's `$~`.
    def self.quietly
      saved = Primitive.caller_frame_local(LAST_MATCH)
      yield
    ensure
      Primitive.set_caller_frame_local(LAST_MATCH, saved)
    end

    def self.checked(text, limit)
      text = Convert.to_str(text)
      raise ArgumentError, "string length too long: #{text.size}" if limit && text.size > limit
      raise ArgumentError, "invalid string (not ASCII compatible)" unless text.encoding.ascii_compatible?

      text
    end

    # In seconds, or nil.
    def self.zone_offset(zone)
      name, season = /\A(.*?)(?:\s+(standard time|daylight time|dst))?\z/m.match(zone.downcase.squeeze(" ").strip).captures
      return ((ZONE_HOURS[name] + (season&.start_with?("d") ? 1 : 0)) * 3600).to_i if ZONE_HOURS.key?(name)

      sign, digits = /\A(?:gmt|utc?)?([-+])([\d:.,]+)\z/.match(name)&.captures
      seconds = digits && offset_digits(digits)
      seconds && (sign == "-" ? -seconds : seconds)
    end

    def self.offset_digits(digits)
      return Moments.simplify(digits.tr(",", ".").to_r * 3600) if digits.match?(/[.,]/)

      parts = digits.include?(":") ? digits.split(":") : (digits.size.odd? ? "0#{digits}" : digits).scan(/../)
      hours, minutes, seconds = [*parts.map(&:to_i), 0, 0]
      hours * 3600 + minutes * 60 + seconds if hours < 24 && minutes < 60 && seconds < 60
    end

    def self.month_number(name) = MONTHS.index(name[0, 3].downcase) + 1
    def self.fraction(digits) = Rational(digits.to_i, 10**digits.size)
    def self.full_year(year) = year + (year >= 69 ? 1900 : 2000)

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
      match = pattern.match(@text) or return false
      @text = "#{match.pre_match} #{match.post_match}"
      yield(*match.captures)
      true
    end

    def set(**numbers) = numbers.each { |key, digits| @fields[key] = digits.to_i if digits }

    def complete(key, completes_year)
      return unless (year = @fields[key])

      is_short = completes_year && @is_short_year && year.between?(0, 99)
      @fields[key] = @is_before_christ ? 1 - year : is_short ? DateParsing.full_year(year) : year
    end

    def clock
      with_colons = "\\s*:\\s*\\d+(?:\\s*:\\s*\\d+(?:[,.]\\d*)?(?:\\s*s\\b)?)?"
      with_letters = "\\s*h\\b(?:\\s*\\d+m(?:\\s*\\d+s)?\\b)?|h\\d+m(?:\\d+s)?\\b"
      take(/(?<!\d)(\d+(?:#{with_colons}|#{with_letters})|\d+(?=\s*#{MERIDIEM}))(?:\s*(#{MERIDIEM}))?(?:\s*(#{ZONE}))?/io) do |time, half, zone|
        whole, _, fraction = time.partition(/[,.]/)
        hour, min, sec = whole.scan(/\d+/)
        set(hour: half ? hour.to_i % 12 + (half[0].casecmp?("p") ? 12 : 0) : hour, min:, sec:)
        @fields[:sec_fraction] = DateParsing.fraction(fraction[/\d+/]) if fraction.match?(/\d/)
        @fields[:zone] = zone if zone
      end
    end

    def named_month
      year = "('?-?\\d+(?:(?:st|nd|rd|th)\\b)?)"
      take(/('?(?<!\d)\d+)[^-\d\s]*\s*#{MONTH}[^-\d\s']*(?:\s*(?:#{ERA})?\s*#{year})?/io) do |day, month, era, last|
        arrange(last, DateParsing.month_number(month).to_s, day, era)
      end || take(/\b#{MONTH}[^-\d\s']*\s*('?\d+)[^-\d\s']*(?:\s*,?\s*(?:#{ERA})?\s*('?-?\d+))?/io) do |month, day, era, last|
        arrange(last, DateParsing.month_number(month).to_s, day, era)
      end
    end

    def numeric
      take(/('?[-+]?(?<!\d)\d+)-(\d+)-('?-?\d+)/) { |*parts| arrange(*parts) } ||
        take(/\b([mtshr])(\d+)\.(\d+)\.(\d+)/i) { |era, year, mon, mday| set(year: ERA_YEARS[era.upcase] + year.to_i, mon:, mday:) } ||
        take(/('?-?(?<!\d)\d+)-#{MONTH}[^-.]*-('?-?\d+)/io) { |day, month, year| arrange(year, DateParsing.month_number(month).to_s, day) } ||
        take(/\b#{MONTH}[^-.]*-('?-?\d+)(?:-('?-?\d+))?/io) { |month, day, year| arrange(year, DateParsing.month_number(month).to_s, day) } ||
        take(%r{('?-?(?<!\d)\d+)/\s*('?\d+)(?:\D\s*('?-?\d+))?}) { |*parts| arrange(*parts) } ||
        take(/('?-?(?<!\d)\d+)\.\s*('?\d+)\.\s*('?-?\d+)/) { |*parts| arrange(*parts) }
    end

    def partial
      take(/\b(\d{2}|\d{4})?-?w(\d{2})(?:-?(\d))?\b/i) { |cwyear, cweek, cwday| set(cwyear:, cweek:, cwday:) } ||
        take(/-w-(\d)\b/i) { |cwday| set(cwday:) } ||
        take(/--(\d{2})?-(\d{2})\b/) { |mon, mday| set(mon:, mday:) } ||
        take(/--(\d{2})(\d{2})?\b/) { |mon, mday| set(mon:, mday:) } ||
        take(/(?<![,.])\b(\d{2}|\d{4})-(\d{3})\b/) { |year, yday| set(year:, yday:) } ||
        take(/\B-(\d{3})\b/) { |yday| set(yday:) } ||
        take(/'(\d+)\b/) { |year| set(year:) } ||
        take(/\b#{MONTH}\S*/io) { |month| set(mon: DateParsing.month_number(month)) } ||
        take(/(?<!\d)(\d+)(?:st|nd|rd|th)\b/i) { |mday| set(mday:) }
    end

    # Puts three numbers in their places. One of three digits or more, or with an apostrophe, can only be the year.
    def arrange(year, month, day, era = nil)
      year, month, day = nil, year, month if day.nil?
      year, day = day, nil if year.nil? && year_like?(day)
      year, day = day, year[/\d+/] if year&.match?(/\d[a-z]/i)
      year, month, day = month, day, year if year_like?(month)
      year, day = day, year if year_like?(day)
      @is_short_year = false if year && (year_like?(year) || year.match?(/\A'?[-+]/))
      @is_before_christ = true if era&.match?(/\Ab/i)
      set(year: year && year[/[-+]?\d+/], mon: month && month[/\d+/], mday: day && day[/\d+/])
    end

    def year_like?(text) = text && (text.start_with?("'") || text[/\d+/].size > 2)

    def digits
      take(/('?-?)(?<!\d)(\d{2,14})(?:\s*t?\s*(\d{2,6})?(?:[,.](\d*))?)?(?:\s*(z\b|[-+]\d{1,4}\b))?/i) do |sign, run, time, fraction, zone|
        time, run = run, "" if time.nil? && fraction && run.size <= 6
        layout = DIGIT_RUNS.fetch(run.size, {})
        layout.each { |key, width| set(key => run.slice!(0, width)) }
        @is_short_year = false if layout[:year] == 4
        @fields[:year] = -@fields[:year] if sign.end_with?("-") && @fields[:year]
        set(**%i[hour min sec].zip(time.scan(/../)).to_h) if time
        @fields[:sec_fraction] = DateParsing.fraction(fraction) if fraction && !fraction.empty?
        @fields[:zone] = zone if zone
      end
    end

    def leftover
      take(/\A\s*(\d{1,2})\s*\z/) do |digits|
        set(mday: digits) if @fields[:hour] && !@fields[:mday] && digits.to_i.between?(1, 31)
        set(hour: digits) if @fields[:mday] && !@fields[:hour] && digits.to_i <= 24
      end
    end
  end
end
