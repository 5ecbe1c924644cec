# autoload: Internal::Library_date_core

module Internal
  # The step from parsed fields to a Date.
  module DateFields
    # Each way to name a day, by its fields from the largest down. The last three are never completed.
    SCHEMES = [
      [], %i[year yday], %i[year mon mday], %i[cwyear cweek cwday], %i[wday], %i[year wnum0 wday], %i[year wnum1 wday],
      %i[cwyear cweek wday], %i[year wnum0 cwday], %i[year wnum1 cwday]
    ]
    MIXED_SCHEMES = SCHEMES.last(3)
    TODAY = { year: "%Y", mon: "%m", cwyear: "%G", cweek: "%V", wnum0: "%U", wnum1: "%W" }

    def self.build(kind, fields, start)
      raise Date::Error, "invalid date" if fields.nil?

      start = DateArguments.start(start)
      is_civil = fields[:year] && fields[:mon] && fields[:mday] && !fields[:yday]
      return from_seconds(kind, fields, start) if fields[:seconds] && !is_civil

      has_clock = Primitive.module_inherits(kind, DateTime)
      number = is_civil ? civil(fields, start) : day_number(fields, start, has_clock)
      return kind.__on(number, start) unless has_clock

      hour, minute, second, fraction = fields.values_at(:hour, :min, :sec, :sec_fraction).map { it || 0 }
      second = 59 if is_civil ? second == 60 : second > 59
      [hour, minute, second].each { |field| Convert.to_c_int(field) } if number
      kind.__blank.__on_clock(number, hour, minute, second, fraction * Moment::BILLION, offset(fields), start)
    end

    def self.offset(fields) = DateArguments.offset(Rationals.reduced((fields[:offset] || 0).to_i, Calendar::DAY))

    def self.from_seconds(kind, fields, start)
      nanoseconds = (fields[:seconds] + (fields[:offset] || 0)) * Moment::BILLION
      time = kind.__blank.__set(DayNumbers::UNIX_EPOCH, nanoseconds, offset(fields), start)
      Primitive.module_inherits(kind, DateTime) ? time : kind.__on(time.__number, start)
    end

    # The scheme with the most fields given is completed. Then the first that names a real day counts.
    def self.day_number(fields, start, has_clock)
      scheme = SCHEMES.max_by { |keys| keys.count { |key| fields[key] } }
      return (Date.__today if has_clock && (fields[:hour] || fields[:min] || fields[:sec])) if scheme.empty?
      return this_week(fields) if scheme == [:wday]

      fields = completed(fields, scheme) unless MIXED_SCHEMES.include?(scheme)
      ordinal(fields, start) || civil(fields, start) || commercial(fields, start) ||
        by_week(fields, :wnum0, 0, start) || by_week(fields, :wnum1, 1, start)
    end

    # CRuby takes a weekday with a whole time of day as complete already, and so finds no day.
    def self.this_week(fields)
      today = Date.__today
      today - (today + 1) % 7 + fields[:wday] unless fields[:hour] && fields[:min] && fields[:sec]
    end

    # Fields above those given are today's, and those below are the first.
    def self.completed(fields, scheme)
      given = scheme.index { |key| fields[key] }
      today = Date.__on(Date.__today, Date::ITALY)
      defaults = scheme.first(given).to_h { |key| [key, today.__render(TODAY[key]).to_i] }
      scheme.drop(given).each { |key| defaults[key] = key == :wnum0 || key == :wnum1 ? 0 : 1 }
      defaults[:wday] = 0 if scheme[1] == :wnum0
      defaults.merge(fields)
    end

    def self.ordinal(fields, start) = whole(fields[:year], fields[:yday]) { DayNumbers.ordinal_day(*it, start) }

    def self.civil(fields, start)
      whole(fields[:year], fields[:mon], fields[:mday]) { DayNumbers.civil_day(*it, start) }
    end

    def self.commercial(fields, start)
      day = fields[:cwday] || (fields[:wday] == 0 ? 7 : fields[:wday])
      whole(fields[:cwyear], fields[:cweek], day) { DayNumbers.commercial_day(*it, start) }
    end

    def self.by_week(fields, key, first_weekday, start)
      day = fields[:wday] || fields[:cwday]
      whole(fields[:year], fields[key], day) { DayNumbers.week_day(*it, first_weekday, start) }
    end

    # Yields the values if none is missing.
    def self.whole(year, *rest) = year && rest.all? ? yield([year, *rest.map { Convert.to_c_int(it) }]) : nil
  end
end

class Date
  class << self
    def _parse(text, completes_year = true, limit: 128)
      DateParsing.quietly { DateParsing.new(DateParsing.checked(text, limit)).parse(completes_year) }
    end
    alias __parse _parse

    def __scan(text, format)
      text, format = Convert.to_str(text), Convert.to_str(format)
      DateScanner.new(DateParsing.checked(text, nil)).scan(DateParsing.ascii_compatible(format, "format"))
    end

    def __read(form, text, limit) = text.nil? ? {} : DateForms.read(form, DateParsing.checked(text, limit))
  end

  DateForms::SOURCES.each_key do |form|
    define_singleton_method(:"_#{form}") { |text, limit: 128| __read(form, text, limit) }
  end
end

# DateTime has readers of its own, which a change to Date's leaves alone.
{ Date => ["-4712-01-01", "%F"], DateTime => ["-4712-01-01T00:00:00+00:00", "%FT%T%z"] }.each do |kind, (origin, usual)|
  kind.define_singleton_method(:parse) do |text = origin, completes_year = true, start = Date::ITALY, limit: 128|
    DateFields.build(self, __parse(text, completes_year, limit:), start)
  end

  kind.define_singleton_method(:_strptime) { |text, format = usual| __scan(text, format) }

  kind.define_singleton_method(:strptime) do |text = origin, format = usual, start = Date::ITALY|
    DateFields.build(self, __scan(text, format), start)
  end

  DateForms::SOURCES.each_key do |form|
    kind.define_singleton_method(form) do |text = undefined, start = Date::ITALY, limit: 128|
      Primitive.undefined?(text) ? __on(0, Date::ITALY) : DateFields.build(self, __read(form, text, limit), start)
    end
  end
end
