# autoload: Internal::Library_date_core

class DateTime < Date
  class << self
    undef_method :today

    def jd(number = 0, *clock) = __blank.__at(__whole(number, "jd"), number, *clock)

    def now(start = Date::ITALY)
      now = Time.now.to_datetime
      __blank.__set(now.jd, now.__nanoseconds, now.__offset, __start(start))
    end

    def ordinal(year = -4712, day = 1, *clock)
      __blank.__at(__ordinal(year, day, clock[4] || Date::ITALY), day, *clock)
    end

    def commercial(year = -4712, week = 1, day = 1, *clock)
      __blank.__at(__commercial(year, week, day, clock[4] || Date::ITALY), day, *clock)
    end

    # An offset is a zone's name or a fraction of a day.
    def __offset_seconds(offset)
      raise TypeError, "expected numeric" unless Primitive.string?(offset) || Primitive.kind_of?(offset, Numeric)

      seconds = Primitive.string?(offset) ? DateParsing.quietly { DateParsing.zone_offset(offset) } : offset * 86_400
      return seconds.round if seconds && seconds.abs <= 86_400

      Warnings.verbose("invalid offset is ignored")
      0
    end
  end

  def initialize(year = -4712, month = 1, day = 1, *clock)
    __at(Date.__civil(year, month, day, clock[4] || ITALY), day, *clock)
  end

  # Only the last field that is given may have a fraction.
  def __at(number, day, hour = nil, minute = nil, second = nil, offset = 0, start = ITALY)
    offset = DateTime.__offset_seconds(offset)
    fraction = __fraction(second, "second", 1, nil) + __fraction(minute, "minute", 60, second) +
               __fraction(hour, "hour", 3600, minute) + __fraction(day, "day", 86_400, hour)
    seconds = __clock_field(hour, 24) * 3600 + __clock_field(minute, 60) * 60 + __clock_field(second, 60)
    raise Date::Error, "invalid date" unless number && seconds <= 86_400

    __set(number, seconds * Moment::BILLION + fraction, offset, Date.__start(start))
  end

  # A negative one counts from the end. Only an hour may reach its limit.
  def __clock_field(value, limit)
    value = value ? value.floor : 0
    value += limit if value < 0
    value >= 0 && (value < limit || value == 24) ? value : raise(Date::Error, "invalid date")
  end

  # In nanoseconds, of a field that counts this many seconds.
  def __fraction(value, name, seconds, following)
    return 0 if value.nil? || Date.__whole(value, name) == value
    raise Date::Error, "invalid fraction" if following

    nanoseconds = (value % 1).to_r * seconds * Moment::BILLION
    Primitive.float?(value) ? nanoseconds.round : nanoseconds
  end

  public :hour, :min, :minute, :sec, :second

  def sec_fraction = Kernel.Rational(__nanoseconds % Moment::BILLION, Moment::BILLION)
  def offset = Kernel.Rational(__offset, 86_400)
  def zone = __render("%:z")
  alias second_fraction sec_fraction

  def new_offset(offset = 0)
    seconds = DateTime.__offset_seconds(offset)
    __blank.__set(jd, __nanoseconds + (seconds - __offset) * Moment::BILLION, seconds, @__start)
  end

  def strftime(format = "%Y-%m-%dT%H:%M:%S%:z") = super
  def to_s = __render("%Y-%m-%dT%H:%M:%S%:z")
  def iso8601(digits = 0) = __render("%Y-%m-%d") + __clock(digits)
  def jisx0301(digits = 0) = super() + __clock(digits)
  def __clock(digits) = __render("T%H:%M:%S#{".%#{digits.to_i}N" if Convert.to_long(digits) > 0}%:z")
  alias xmlschema iso8601
  alias rfc3339 iso8601

  def to_date = Date.__blank.__set(jd, 0, 0, @__start)
  def to_datetime = self
  def to_time = Time.new(*DayNumbers.to_civil(jd, GREGORIAN), hour, min, sec + sec_fraction, __offset)
  def __keys = super + %i[hour min sec sec_fraction zone]
end

class Time
  def to_time = self
  def to_date = Date.__blank.__set(__day_number, 0, 0, Date::ITALY)
  def __day_number = DayNumbers.from_civil(year, mon, mday, Date::GREGORIAN)

  def to_datetime
    nanoseconds = (hour * 3600 + min * 60 + sec) * Moment::BILLION + __moment.fraction
    DateTime.__blank.__set(__day_number, nanoseconds, utc_offset.to_i, Date::ITALY)
  end
end
