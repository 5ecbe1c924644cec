# autoload: Internal::Library_date_core

module Internal
  # The standard forms of a date as text, and the step from parsed fields to a Date.
  module DateFields
    weekday = "(?<wday>#{DateParsing::DAYS.join("|")})"
    month = "(?<mon>#{DateParsing::MONTHS.join("|")})"
    fraction = "(?:[,.](?<sec_fraction>\\d+))?"
    zone = "(?<zone>z|[-+]\\d+(?::?\\d{2})?)"
    time = "(?<hour>\\d{2}):(?<min>\\d{2})(?::(?<sec>\\d{2})#{fraction})?"
    basic_time = "(?<hour>\\d{2})(?<min>\\d{2})(?:(?<sec>\\d{2})#{fraction})?"
    full_time = "(?<hour>\\d{2}):(?<min>\\d{2}):(?<sec>\\d{2})"
    iso8601 = [
      "(?:(?:(?<year>[-+]?\\d{2,})|-)-(?<mon>\\d{2})?(?:-(?<mday>\\d{2}))?|(?<year>[-+]?\\d{2,})?-(?<yday>\\d{3})|" \
      "(?<cwyear>\\d{4}|\\d{2})?-w(?<cweek>\\d{2})-(?<cwday>\\d))(?:t#{time}#{zone}?)?",
      "(?:(?:(?<year>\\d{4}|\\d{2})|--)(?<mon>\\d{2})(?<mday>\\d{2})|(?<year>\\d{4}|\\d{2})(?<yday>\\d{3})|" \
      "(?<cwyear>\\d{4}|\\d{2})w(?<cweek>\\d{2})(?<cwday>\\d))(?:t?#{basic_time}#{zone}?)?",
      "#{time}#{zone}?"
    ]
    rfc2822 = [
      "(?:#{weekday}\\s*,\\s+)?(?<mday>\\d{1,2})\\s+#{month}\\s+(?<year>-?\\d{2,})\\s+#{time}\\s*(?<zone>[-+]\\d{4}|[a-z]+)"
    ]
    FORMS = {
      iso8601:, rfc2822:, rfc822: rfc2822,
      rfc3339: ["(?<year>-?\\d{4})-(?<mon>\\d{2})-(?<mday>\\d{2})[t\\s]#{full_time}#{fraction}(?<zone>z|[-+]\\d{2}:\\d{2})"],
      xmlschema: [
        "(?<year>-?\\d{4,})(?:-(?<mon>\\d{2})(?:-(?<mday>\\d{2}))?)?(?:t#{full_time}#{fraction})?(?<zone>z|[-+]\\d{2}:\\d{2})?",
        "(?:#{full_time}#{fraction}|--(?<mon>\\d{2})(?:-(?<mday>\\d{2}))?|---(?<mday>\\d{2}))(?<zone>z|[-+]\\d{2}:\\d{2})?"
      ],
      httpdate: [
        "#{weekday}[a-z]*\\s*,\\s+(?<mday>\\d{2})[-\\s]+#{month}[-\\s]+(?<year>-?\\d{4}|\\d{2})\\s+#{full_time}\\s+(?<zone>gmt)",
        "#{weekday}\\s+#{month}\\s+(?<mday>\\d{1,2})\\s+#{full_time}\\s+(?<year>\\d{4})"
      ],
      jisx0301: ["(?<era>[mtshr])?(?<era_year>\\d{2})\\.(?<mon>\\d{2})\\.(?<mday>\\d{2})(?:t(?:#{time}#{zone}?)?)?", *iso8601]
    }
    # Each way to name a day, by its fields from the largest down.
    SCHEMES = [%i[year yday], %i[year mon mday], %i[cwyear cweek cwday], %i[wday], %i[year wnum0 wday], %i[year wnum1 wday]]
    TODAY = { year: "%Y", yday: "%j", mon: "%m", mday: "%d", cwyear: "%G", cweek: "%V", cwday: "%u", wnum0: "%U", wnum1: "%W" }

    def self.in_form(form, text)
      match = FORMS[form].lazy.filter_map { |pattern| /\A\s*(?:#{pattern})\s*\z/i.match(text) }.first
      fields = (match&.named_captures(symbolize_names: true) || {}).compact.to_h { |key, value| [key, field(key, value)] }
      fields[:year] = DateParsing::ERA_YEARS[fields.delete(:era) || "H"] + fields.delete(:era_year) if fields[:era_year]
      fields[:offset] = DateParsing.zone_offset(fields[:zone]) if fields[:zone]
      fields
    end

    def self.field(key, text)
      case key
      when :zone then text
      when :era then text.upcase
      when :wday then DateParsing::DAYS.index(text.downcase)
      when :mon then text.size == 3 ? DateParsing.month_number(text) : text.to_i
      when :sec_fraction then DateParsing.fraction(text)
      when :year, :cwyear then text.size < 4 ? DateParsing.full_year(text.to_i) : text.to_i
      else text.to_i
      end
    end

    def self.build(kind, fields, start)
      raise Date::Error, "invalid date" if fields.nil? || fields.key?(:leftover)
      return from_seconds(kind, fields, start) if fields[:seconds]

      number = day_number(fields, start)
      number ||= Date.today.jd if kind <= DateTime && SCHEMES.flatten.none? { fields[it] } && (fields[:hour] || fields[:min] || fields[:sec])
      return kind.__on(number, start) unless kind <= DateTime

      second = [fields[:sec] || 0, 59].min + (fields[:sec_fraction] || 0)
      kind.allocate.__at(number, 0, fields[:hour] || 0, fields[:min] || 0, second, Rational(fields[:offset] || 0, 86_400), start)
    end

    def self.from_seconds(kind, fields, start)
      offset = fields[:offset] || 0
      time = DateTime.allocate.__set(DayNumbers::UNIX_EPOCH, (fields[:seconds] + offset) * Moment::BILLION, offset, start)
      kind <= DateTime ? kind.allocate.__set(time.jd, time.__nanoseconds, offset, start) : kind.__on(time.jd, start)
    end

    # Fields above those given are today's, and those below are the first.
    def self.day_number(fields, start)
      fields = fields.merge(cwday: (fields[:wday] - 1) % 7 + 1) if fields[:wday] && fields[:cweek] && !fields[:cwday]
      fields = fields.merge(wday: fields[:cwday] % 7) if fields[:cwday] && (fields[:wnum0] || fields[:wnum1])
      scheme = SCHEMES.max_by { |keys| keys.count { |key| fields[key] } }
      given = scheme.index { |key| fields[key] } or return
      values = scheme.each_with_index.map { |key, index| fields[key] || (index < given ? Date.today.strftime(TODAY[key]).to_i : nil) }
      case scheme[1]
      when nil then Date.today.then { |today| today.jd - today.wday + values[0] }
      when :yday then DayNumbers.ordinal_day(values[0], values[1] || 1, start)
      when :mon then DayNumbers.civil_day(*values.map { it || 1 }, start)
      when :cweek then DayNumbers.commercial_day(*values.map { it || 1 }, start)
      else (scheme[1] == :wnum0 ? 0 : 1).then { |first| DayNumbers.week_day(values[0], values[1] || 0, values[2] || first, first, start) }
      end
    end
  end
end

class Date
  class << self
    def _parse(text, completes_year = true, limit: 128)
      DateParsing.quietly { DateParsing.new(DateParsing.checked(text, limit)).parse(completes_year) }
    end

    def parse(text = "-4712-01-01", completes_year = true, start = ITALY, limit: 128)
      DateFields.build(self, _parse(text, completes_year, limit:), start)
    end

    def _strptime(text, format = __default_format)
      DateParsing.quietly { DateScanner.new(DateParsing.checked(text, nil)).scan(Convert.to_str(format)) }
    end

    def strptime(text = __on(0, ITALY).to_s, format = __default_format, start = ITALY)
      DateFields.build(self, _strptime(text, format), start)
    end

    def __default_format = self <= DateTime ? "%FT%T%z" : "%F"

    DateFields::FORMS.each_key do |form|
      define_method(:"_#{form}") do |text, limit: 128|
        text.nil? ? {} : DateParsing.quietly { DateFields.in_form(form, DateParsing.checked(text, limit)) }
      end

      define_method(form) do |*arguments, limit: 128|
        next __on(0, ITALY) if arguments.empty?

        DateFields.build(self, __send__(:"_#{form}", arguments[0], limit:), arguments.fetch(1, ITALY))
      end
    end
  end
end
