# autoload: Internal::Library_date_core

class DateTime < Date
  class << self
    undef_method :today

    def civil(year = -4712, month = 1, day = 1, *clock)
      __blank.__at(day, *clock) { |start| DateArguments.civil(year, month, day, start) }
    end
    alias new civil

    def jd(number = 0, *clock) = __blank.__at(number, *clock) { DateArguments.whole(number, "jd") }

    def ordinal(year = -4712, day = 1, *clock)
      __blank.__at(day, *clock) { |start| DateArguments.ordinal(year, day, start) }
    end

    def commercial(year = -4712, week = 1, day = 1, *clock)
      __blank.__at(day, *clock) { |start| DateArguments.commercial(year, week, day, start) }
    end

    def now(start = Date::ITALY) = __from_moment(Moment.new(Primitive.wall_clock), DateArguments.start(start))

    def __from_moment(moment, start)
      nanoseconds = moment.clock * Moment::BILLION + moment.fraction
      __blank.__set(moment.days + DayNumbers::UNIX_EPOCH, nanoseconds, moment.offset.to_i, start)
    end
  end

  # The block gives the day's number. Only the last field that is given may have a fraction.
  def __at(day, hour = undefined, minute = undefined, second = undefined, offset = 0, start = ITALY)
    start = DateArguments.start(start)
    offset = DateArguments.offset(offset)
    fraction = __fraction(second, "second", 1, undefined) + __fraction(minute, "minute", 60, second) +
               __fraction(hour, "hour", 3600, minute)
    fraction += __fraction(day, "day", 86_400, hour) if Primitive.kind_of?(day, Numeric)
    number = yield(start)
    __on_clock(number, __whole(hour), __whole(minute), __whole(second), fraction, offset, start)
  end

  def __on_clock(number, hour, minute, second, nanoseconds, offset, start)
    seconds = __clock_field(hour, 24) * 3600 + __clock_field(minute, 60) * 60 + __clock_field(second, 60)
    raise Date::Error, "invalid date" unless number && seconds <= 86_400

    __set(number, seconds * Moment::BILLION + nanoseconds, offset, start)
  end

  def __whole(value) = Primitive.undefined?(value) ? 0 : Convert.to_int(value.div(1))

  # A negative one counts from the end. Only an hour may reach its limit.
  def __clock_field(value, limit)
    value += limit if value < 0
    value >= 0 && (value < limit || value == 24) ? value : raise(Date::Error, "invalid date")
  end

  # In nanoseconds, of a field that counts this many seconds.
  def __fraction(value, name, seconds, following)
    return 0 if Primitive.undefined?(value)

    whole = DateArguments.whole(value, name)
    Convert.to_c_int(whole) unless seconds == 86_400
    return 0 if whole == value
    raise Date::Error, "invalid fraction" unless Primitive.undefined?(following)

    DateArguments.nanoseconds((value % 1).quo(86_400 / seconds))
  end

  public :hour, :min, :minute, :sec, :second

  def sec_fraction = Moments.in_seconds(__nanoseconds % Moment::BILLION)
  def offset = Rationals.reduced(__offset, 86_400)
  def zone = __render("%:z")
  alias second_fraction sec_fraction
  alias __second_fraction sec_fraction

  def new_offset(offset = 0)
    seconds = DateArguments.offset(offset)
    __blank.__set(__number, __nanoseconds + (seconds - __offset) * Moment::BILLION, seconds, @__start)
  end

  def strftime(format = undefined) = Primitive.undefined?(format) ? __render("%FT%T%:z") : __strftime(format)
  def to_s = __render("%FT%T%:z")
  def iso8601(digits = 0) = __render("%Y-%m-%d#{__clock_format(digits)}")
  def jisx0301(digits = 0) = __jisx0301 + __render(__clock_format(digits))
  def __clock_format(digits) = "T%H:%M:%S#{".%#{digits}N" if (digits = Convert.to_long(digits)) > 0}%:z"
  alias xmlschema iso8601
  alias rfc3339 iso8601

  def to_date = Date.__blank.__set(__number, 0, 0, @__start)
  def to_datetime = self

  def to_time
    hour, minute, second = __clock
    Time.__send__(:new, *DayNumbers.to_civil(__number, GREGORIAN), hour, minute, second + __second_fraction, __offset)
  end

  def deconstruct_keys(keys)
    hour, min, sec = __clock
    __pick(keys, { **__fields, hour:, min:, sec:, sec_fraction: __second_fraction, zone: __render("%:z") })
  end

  def __clock = [__seconds / 3600, __seconds / 60 % 60, __seconds % 60]
end

class Time
  def to_time = self
  def to_date = Date.__blank.__set(DayNumbers.from_civil(year, mon, mday, Date::GREGORIAN), 0, 0, Date::ITALY)
  def to_datetime = DateTime.__from_moment(__moment, Date::ITALY)
end
