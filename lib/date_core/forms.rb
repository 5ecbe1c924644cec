# autoload: Internal::Library_date_core

module Internal
  # The standard forms of a date as text.
  module DateForms
    weekday = "(?<wday>sun|mon|tue|wed|thu|fri|sat)"
    month = "(?<mon>jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)"
    fraction = '(?:[,.](?<sec_fraction>\d+))?'
    point_fraction = '(?:\.(?<sec_fraction>\d+))?'
    zone = '(?<zone>z|[-+]\d{2}(?::?\d{2})?)'
    basic_zone = '(?<zone>z|[-+]\d{2}(?:\d{2})?)'
    full_zone = '(?<zone>z|[-+]\d{2}:\d{2})'
    minutes = '(?<hour>\d{2}):(?<min>\d{2})'
    basic_minutes = '(?<hour>\d{2})(?<min>\d{2})'
    seconds = '(?<sec>\d{2})'
    full_time = "#{minutes}:#{seconds}"
    extended_dates = [
      '(?:(?<year>[-+]?\d{2,})|-)-(?<mon>\d{2})?(?:-(?<mday>\d{2}))?', '(?<year>[-+]?\d{2,})?-(?<yday>\d{3})',
      '(?<cwyear>\d{4}|\d{2})?-w(?<cweek>\d{2})-(?<cwday>\d)', '-w-(?<cwday>\d)'
    ]
    basic_year = '(?<year>[-+]?(?:\d{4}|\d{2}))'
    basic_dates = [
      "(?:#{basic_year}|--)(?:(?<mon>\\d{2})|-)(?<mday>\\d{2})", "(?:#{basic_year}|-)(?<yday>\\d{3})",
      '(?:(?<cwyear>\d{4}|\d{2})|-)w(?<cweek>\d{2})(?<cwday>\d)', '-w-(?<cwday>\d)'
    ]
    iso8601 = [
      *extended_dates.map { |date| "#{date}(?:t#{minutes}(?::#{seconds}#{fraction})?#{zone}?)?" },
      *basic_dates.map { |date| "#{date}(?:t?#{basic_minutes}(?:#{seconds}#{fraction})?#{basic_zone}?)?" },
      "#{minutes}(?::#{seconds}#{fraction}#{zone}?)?", "#{basic_minutes}(?:#{seconds}#{fraction}#{basic_zone}?)?"
    ]
    rfc2822 = [
      "(?:#{weekday}\\s*,\\s+)?(?<mday>\\d{1,2})\\s+#{month}\\s+(?<year>-?\\d{2,})\\s+#{minutes}(?::#{seconds})?\\s*" \
      "(?<zone>[-+]\\d{4}|ut|gmt|[ecmp][sd]t|[a-ik-z])"
    ]
    SOURCES = {
      iso8601:, rfc2822:, rfc822: rfc2822,
      rfc3339: ["(?<year>-?\\d{4})-(?<mon>\\d{2})-(?<mday>\\d{2})[t\\s]#{full_time}#{point_fraction}#{full_zone}"],
      xmlschema: [
        "(?<year>-?\\d{4,})(?:-(?<mon>\\d{2})(?:-(?<mday>\\d{2}))?)?(?:t#{full_time}#{point_fraction})?#{full_zone}?",
        "#{full_time}#{point_fraction}#{full_zone}?", "--(?<mon>\\d{2})(?:-(?<mday>\\d{2}))?#{full_zone}?",
        "---(?<mday>\\d{2})#{full_zone}?"
      ],
      httpdate: [
        "#{weekday}\\s*,\\s+(?<mday>\\d{2})\\s+#{month}\\s+(?<year>-?\\d{4})\\s+#{full_time}\\s+(?<zone>gmt)",
        "(?=(?:#{TimeFormat::DAYS.join("|")})\\s*,)#{weekday}[a-z]+\\s*,\\s+(?<mday>\\d{2})\\s*-\\s*#{month}\\s*-\\s*" \
        "(?<year>\\d{2})\\s+#{full_time}\\s+(?<zone>gmt)",
        "#{weekday}\\s+#{month}\\s+(?<mday>\\d{1,2})\\s+#{full_time}\\s+(?<year>\\d{4})"
      ],
      jisx0301: [
        "(?<era>[mtshr])?(?<era_year>\\d{2})\\.(?<mon>\\d{2})\\.(?<mday>\\d{2})" \
        "(?:t(?:#{minutes}(?::#{seconds}(?:[,.](?<sec_fraction>\\d*))?)?#{zone}?)?)?", *iso8601
      ]
    }
    # The order of a form's fields, where that is not the order in its text.
    CLOCK = %i[hour min sec sec_fraction zone offset]
    ISO_ORDER = %i[mday yday cweek cwday year cwyear mon] + CLOCK
    RFC3339_ORDER = %i[year mon mday hour min sec zone offset sec_fraction]
    ORDERS = { iso8601: ISO_ORDER, jisx0301: ISO_ORDER, rfc3339: RFC3339_ORDER }
    ERA_ORDER = %i[year mon mday] + CLOCK
    # For each form that has been used, its Regexps with the fields that their groups hold.
    READERS = {}

    def self.read(form, text)
      READERS[form] ||= SOURCES[form].map do |source|
        regexp = /\A\s*(?:#{source})\s*\z/i
        [regexp, regexp.names.map(&:to_sym)]
      end
      READERS[form].each do |regexp, keys|
        match = regexp.__search(text, 0)
        return fields(form, keys, match) if match
      end
      {}
    end

    def self.fields(form, keys, match)
      fields = {}
      keys.each_with_index do |key, index|
        text = match.__group(index + 1)
        fields[key] = field(form, key, text) if text
      end
      # An ISO date with a year but no month is read no further.
      return fields.slice(:mday, :year) if ORDERS[form] == ISO_ORDER && fields[:year] && !fields[:mon] && !fields[:yday]

      order = fields[:era_year] ? ERA_ORDER : ORDERS[form]
      fields[:year] = DateParsing::ERA_YEARS[fields.delete(:era) || "H"] + fields.delete(:era_year) if fields[:era_year]
      fields[:offset] = DateZones.offset(fields[:zone]) if fields[:zone]
      order ? fields.slice(*order) : fields
    end

    def self.field(form, key, text)
      case key
      when :mon then text.size == 3 ? DateParsing.month_number(text) : text.to_i
      when :year, :cwyear then text.size < 4 ? DateParsing.full_year(text.to_i, first_short_year(form)) : text.to_i
      when :zone then text
      when :era then text.upcase
      when :wday then DateParsing::DAYS.index(text.downcase)
      when :sec_fraction then DateParsing.fraction(text)
      else text.to_i
      end
    end

    def self.first_short_year(form) = form == :rfc2822 || form == :rfc822 ? 50 : 69
  end
end
