# autoload: Internal::Library_date_core

module Internal
  # Checks and converts the arguments of Date's and DateTime's methods.
  module DateArguments
    DAY = Calendar::DAY

    # These three give the day's number, or nil if there is no such day. A day may have a fraction, which they drop.

    def self.civil(year, month, day, start)
      start = start(start)
      day = small_whole(day, "day")
      month = small(month, "month")
      DayNumbers.civil_day(year(year), month, day, start)
    end

    # Whether it is a day that every month has, with nothing to convert.
    def self.plain_civil?(year, month, day, start)
      Primitive.fixnum?(year) && Primitive.fixnum?(month) && Primitive.fixnum?(day) &&
        Primitive.same?(start, Date::ITALY) && year > DayNumbers::LAST_REFORM_YEAR &&
        month >= 1 && month <= 12 && day >= 1 && day <= 28
    end

    def self.ordinal(year, day, start)
      start = start(start)
      day = small_whole(day, "yday")
      DayNumbers.ordinal_day(year(year), day, start)
    end

    def self.commercial(year, week, day, start)
      start = start(start)
      day = small_whole(day, "cwday")
      week = small(week, "cweek")
      DayNumbers.commercial_day(year(year), week, day, start)
    end

    # Yields the fields as Integers, if they are all numbers.
    def self.valid?(year, *rest)
      return false unless Primitive.kind_of?(year, Numeric) && rest.all? { |field| Primitive.kind_of?(field, Numeric) }

      rest = rest.map { |field| Convert.to_c_int(field) }
      yield(year(year), *rest) ? true : false
    end

    def self.checked(value, name)
      Primitive.kind_of?(value, Numeric) ? value : raise(TypeError, "invalid #{name} (not numeric)")
    end

    def self.numeric(value) = Primitive.kind_of?(value, Numeric) ? value : raise(TypeError, "expected numeric")
    def self.whole(value, name) = Primitive.integer?(value) ? value : Convert.to_int(checked(value, name).div(1))
    def self.small(value, name) = Convert.to_c_int(Primitive.fixnum?(value) ? value : checked(value, name))
    def self.small_whole(value, name) = Convert.to_c_int(whole(value, name))
    def self.year(value) = whole(value, "year")

    # The day of calendar reform.
    def self.start(start)
      return start if Primitive.same?(start, Date::ITALY)

      start = Convert.to_double(start) unless Primitive.fixnum?(start)
      return start if start.infinite? || (start >= 2_298_874 && start <= 2_426_355)

      Warnings.verbose("invalid start is ignored")
      Date::ITALY
    end

    # In a number of days.
    def self.nanoseconds(days)
      return float_nanoseconds(days) if Primitive.float?(days)

      exact = numeric(days).to_r
      raise TypeError, "expected numeric" unless Primitive.kind_of?(exact, Rational)

      exact * DAY * Moment::BILLION
    end

    # Splits off one unit after another in floating point, as CRuby does. There, whole periods always count forwards.
    def self.float_nanoseconds(days)
      return Numbers.truncate(days.abs) unless days.finite?

      fraction = days.abs % 1.0
      whole = days.abs - fraction
      periods = whole / DayNumbers::PERIOD
      whole = periods % 1.0 * DayNumbers::PERIOD if periods >= 1.0
      seconds = fraction * DAY
      rest = (whole.to_i * DAY + seconds.floor) * Moment::BILLION + (seconds % 1.0 * 1e9).round
      periods.floor * DayNumbers::PERIOD * DAY * Moment::BILLION + (days < 0.0 ? -rest : rest)
    end

    # In seconds, from a zone's name or a fraction of a day.
    def self.offset(offset)
      seconds = Primitive.string?(offset) ? DateZones.offset(offset) : offset_seconds(offset)
      return seconds if Primitive.integer?(seconds) && seconds.abs <= DAY

      Warnings.verbose("invalid offset is ignored")
      0
    end

    def self.offset_seconds(days)
      return (days * DAY).round if Primitive.float?(days) && days.finite?

      (nanoseconds(days) / Moment::BILLION).round unless Primitive.float?(days)
    end
  end
end
