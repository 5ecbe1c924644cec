# autoload: Internal::Library_date_core

module Internal
  # The step from parsed fields to a Date.
  module DateFields
    # Each way to name a day, by its fields from the largest down.
    SCHEMES = [
      %i[year yday], %i[year mon mday], %i[cwyear cweek cwday], %i[wday], %i[year wnum0 wday], %i[year wnum1 wday]
    ]
    TODAY = {
      year: "%Y", yday: "%j", mon: "%m", mday: "%d", cwyear: "%G", cweek: "%V", cwday: "%u", wnum0: "%U", wnum1: "%W"
    }

    def self.build(kind, fields, start)
      raise Date::Error, "invalid date" if fields.nil?
      return from_seconds(kind, fields, start) if fields[:seconds]

      number = day_number(fields, start)
      return kind.__on(number, start) unless Primitive.module_inherits(kind, DateTime)

      number ||= Date.today.jd if only_clock?(fields)
      second = (fields[:sec] == 60 ? 59 : fields[:sec] || 0) + (fields[:sec_fraction] || 0)
      offset = Kernel.Rational(fields[:offset] || 0, Calendar::DAY)
      kind.__blank.__at(number, 0, fields[:hour] || 0, fields[:min] || 0, second, offset, start)
    end

    def self.only_clock?(fields)
      (fields[:hour] || fields[:min] || fields[:sec]) && SCHEMES.flatten.none? { |key| fields[key] }
    end

    def self.from_seconds(kind, fields, start)
      offset = fields[:offset] || 0
      time = kind.__blank.__set(DayNumbers::UNIX_EPOCH, (fields[:seconds] + offset) * Moment::BILLION, offset, start)
      kind <= DateTime ? time : kind.__on(time.jd, start)
    end

    # Fields above those given are today's, and those below are the first.
    def self.day_number(fields, start)
      if fields[:year] && fields[:mon] && fields[:mday]
        return DayNumbers.civil_day(fields[:year], fields[:mon], fields[:mday], start)
      end

      fields = fields.merge(cwday: (fields[:wday] - 1) % 7 + 1) if fields[:wday] && fields[:cweek] && !fields[:cwday]
      fields = fields.merge(wday: fields[:cwday] % 7) if fields[:cwday] && (fields[:wnum0] || fields[:wnum1])
      scheme = SCHEMES.max_by { |keys| keys.count { |key| fields[key] } }
      given = scheme.index { |key| fields[key] } or return
      above = scheme.first(given).map { |key| Date.today.strftime(TODAY[key]).to_i }
      in_scheme(scheme[1], above + fields.values_at(*scheme.drop(given)), start)
    end

    def self.in_scheme(second_key, values, start)
      case second_key
      when nil then Date.today.then { |today| today.jd - today.wday + values[0] }
      when :yday then DayNumbers.ordinal_day(values[0], values[1] || 1, start)
      when :mon then DayNumbers.civil_day(*values.map { it || 1 }, start)
      when :cweek then DayNumbers.commercial_day(*values.map { it || 1 }, start)
      else
        first = second_key == :wnum0 ? 0 : 1
        DayNumbers.week_day(values[0], values[1] || 0, values[2] || first, first, start)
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
      DateScanner.new(DateParsing.checked(text, nil)).scan(Convert.to_str(format))
    end

    def strptime(text = __on(0, ITALY).to_s, format = __default_format, start = ITALY)
      DateFields.build(self, _strptime(text, format), start)
    end

    def __default_format = self <= DateTime ? "%FT%T%z" : "%F"
    def __read(form, text, limit) = text.nil? ? {} : DateForms.read(form, DateParsing.checked(text, limit))

    DateForms::SOURCES.each_key do |form|
      define_method(:"_#{form}") { |text, limit: 128| __read(form, text, limit) }

      define_method(form) do |text = undefined, start = ITALY, limit: 128|
        Primitive.undefined?(text) ? __on(0, ITALY) : DateFields.build(self, __read(form, text, limit), start)
      end
    end
  end
end
