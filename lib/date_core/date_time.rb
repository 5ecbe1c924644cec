# autoload: Internal::Library_date_core

class DateTime < Date
  class << self
    undef_method :today

    def jd(number = 0, *clock) = allocate.__at(__whole(number, "jd"), number, *clock)
    def ordinal(year = -4712, day = 1, *clock) = allocate.__at(__ordinal(year, day, clock[4] || Date::ITALY), day, *clock)
    def now(start = Date::ITALY) = Time.now.to_datetime.then { allocate.__set(it.jd, it.__nanoseconds, it.__offset, __start(start)) }

    def commercial(year = -4712, week = 1, day = 1, *clock)
      allocate.__at(__commercial(year, week, day, clock[4] || Date::ITALY), day, *clock)
    end

    # An offset is a zone's name or a fraction of a day.
    def __offset_seconds(offset)
      seconds = Primitive.string?(offset) ? DateParsing.quietly { DateParsing.zone_offset(offset) } : (offset * 86_400).round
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
    fields = [day, hour, minute, second].compact
    whole = [hour, minute, second].zip(%w[hour minute second], [24, 60, 60]).map do |value, name, limit|
      value = Date.__whole(value || 0, name)
      value < 0 ? value + limit : value
    end
    raise Date::Error, "invalid fraction" if fields[0...-1].any? { |field| field % 1 != 0 }

    is_valid = whole == [24, 0, 0] || whole.zip([23, 59, 59]).all? { |value, last| value.between?(0, last) }
    raise Date::Error, "invalid date" unless number && is_valid

    fraction = (fields.last % 1).to_r * [86_400, 3600, 60, 1][fields.size - 1] * Moment::BILLION
    nanoseconds = (whole[0] * 3600 + whole[1] * 60 + whole[2]) * Moment::BILLION + fraction.round
    __set(number, nanoseconds, DateTime.__offset_seconds(offset), Date.__start(start))
  end

  public :hour, :min, :minute, :sec, :second

  def sec_fraction = Rational(__nanoseconds % Moment::BILLION, Moment::BILLION)
  def offset = Rational(__offset, 86_400)
  def zone = __render("%:z")
  alias second_fraction sec_fraction

  def new_offset(offset = 0)
    seconds = DateTime.__offset_seconds(offset)
    self.class.allocate.__set(jd, __nanoseconds + (seconds - __offset) * Moment::BILLION, seconds, @__start)
  end

  def strftime(format = "%Y-%m-%dT%H:%M:%S%:z") = super
  def to_s = __render("%Y-%m-%dT%H:%M:%S%:z")
  def iso8601(digits = 0) = __render("%Y-%m-%d") + __clock(digits)
  def jisx0301(digits = 0) = super() + __clock(digits)
  def __clock(digits) = __render("T%H:%M:%S#{".%#{digits.to_i}N" if Convert.to_long(digits) > 0}%:z")
  alias xmlschema iso8601
  alias rfc3339 iso8601

  def to_date = Date.allocate.__set(jd, 0, 0, @__start)
  def to_datetime = self
  def to_time = Time.new(*DayNumbers.to_civil(jd, GREGORIAN), hour, min, sec + sec_fraction, __offset)
  def __keys = super + %i[hour min sec sec_fraction zone]
end

class Time
  def to_time = self
  def to_date = Date.allocate.__set(__day_number, 0, 0, Date::ITALY)
  def __day_number = DayNumbers.from_civil(year, mon, mday, Date::GREGORIAN)

  def to_datetime
    DateTime.allocate.__set(__day_number, (hour * 3600 + min * 60 + sec) * Moment::BILLION + nsec, utc_offset, Date::ITALY)
  end
end
