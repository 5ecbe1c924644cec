# autoload: Internal::Library_date_core

module Internal
  # Julian day numbers in a calendar that is Julian before the day `start` and Gregorian from it on.
  # The methods that end in `_day` give nil for a date that does not exist, and count negative fields from the end.
  module DayNumbers
    UNIX_EPOCH = 2_440_588
    LAST_REFORM_YEAR = 1930
    # After this many days, both calendars and the week repeat. CRuby keeps a count of such periods, and the rest.
    PERIOD = 213_447_717

    def self.from_civil(year, month, day, start)
      number = Calendar.days(year, month, day) + UNIX_EPOCH
      return number if number >= start

      year -= 1 if month <= 2
      year * 365 + year / 4 + (153 * ((month + 9) % 12) + 2) / 5 + day + 1_721_117
    end

    def self.to_civil(number, start)
      return Calendar.date(number - UNIX_EPOCH) { |year, month, day| [year, month, day] } if number >= start

      year = (4 * (number - 1_721_118) + 3) / 1461
      rest = number - 1_721_118 - 1461 * year / 4
      month = (5 * rest + 2) / 153
      [month >= 10 ? year + 1 : year, (month + 2) % 12 + 1, rest - (153 * month + 2) / 5 + 1]
    end

    def self.civil_day(year, month, day, start)
      month += 13 if month < 0
      return unless month >= 1 && month <= 12 && day.abs <= 31
      return from_civil(year, month, day, start) if day >= 1 && day <= 28 && year > LAST_REFORM_YEAR

      number = day < 0 ? first_of(year + month / 12, month % 12 + 1, start) + day : from_civil(year, month, day, start)
      found = to_civil(number, start)
      number if found[0] == year && found[1] == month && (day < 0 || found[2] == day)
    end

    def self.first_of(year, month, start)
      day = 1
      day += 1 until (number = civil_day(year, month, day, start)) || day > 31
      number
    end

    def self.ordinal_day(year, day, start)
      number = day < 0 ? first_of(year + 1, 1, start) + day : first_of(year, 1, start) + day - 1
      number if to_civil(number, start)[0] == year
    end

    # The Monday of an ISO year's first week.
    def self.first_monday(year, start) = (first_of(year, 1, start) + 3).then { |fourth| fourth - fourth % 7 }

    def self.to_commercial(number, start)
      year = to_civil(number - number % 7 + 3, start)[0]
      [year, (number - first_monday(year, start)) / 7 + 1, number % 7 + 1]
    end

    def self.commercial_day(year, week, day, start)
      day += 8 if day < 0
      monday = week < 0 ? first_monday(year + 1, start) + week * 7 : first_monday(year, start) + (week - 1) * 7
      monday + day - 1 if Bounds.within?(day, 1, 7) && to_commercial(monday, start)[0] == year
    end

    # As %U and %W count: `first_weekday` is 0 or 1, and week 1 starts on the year's first such day.
    def self.week_day(year, week, weekday, first_weekday, start)
      first = first_of(year, 1, start)
      number = first + (first_weekday - first - 1) % 7 + (week - 1) * 7 + (weekday - first_weekday) % 7
      number if to_civil(number, start)[0] == year
    end
  end
end
