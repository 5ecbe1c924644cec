# autoload: Internal::Library_date_core

# A day's number and the nanoseconds into it, both in local time; an offset in seconds; and the day of calendar reform.
class Date
  include Comparable

  class Error < ArgumentError; end

  ITALY = 2_299_161
  ENGLAND = 2_361_222
  JULIAN = Float::INFINITY
  GREGORIAN = -Float::INFINITY

  names = ->(list, length) { list.map { |name| name && name[0, length].encode(Encoding::US_ASCII).freeze }.freeze }
  MONTHNAMES = names.call([nil, *TimeFormat::MONTHS], 9)
  ABBR_MONTHNAMES = names.call(MONTHNAMES, 3)
  DAYNAMES = names.call(TimeFormat::DAYS, 9)
  ABBR_DAYNAMES = names.call(DAYNAMES, 3)

  NANOSECONDS_IN_DAY = 86_400 * 1_000_000_000
  ERAS = { "R" => 2_458_605, "H" => 2_447_535, "S" => 2_424_875, "T" => 2_419_614, "M" => 2_405_160 }
  # Marshal counts days in whole periods of this many, and the rest.
  MARSHAL_PERIOD = 213_447_717
  private_constant :NANOSECONDS_IN_DAY, :ERAS, :MARSHAL_PERIOD

  class << self
    def civil(...) = new(...)
    def jd(number = 0, start = ITALY) = __on(__whole(number, "jd"), start) + number % 1
    def allocate = super.__set(0, 0, 0, ITALY)
    def ordinal(year = -4712, day = 1, start = ITALY) = __on(__ordinal(year, day, start), start) + day % 1
    def commercial(year = -4712, week = 1, day = 1, start = ITALY) = __on(__commercial(year, week, day, start), start)
    def today(start = ITALY) = __on(Time.now.to_date.jd, start)

    def valid_civil?(year, mon, day, start = ITALY) = __numbers?(year, mon, day) && !!__civil(year, mon, day, start)
    def valid_ordinal?(year, day, start = ITALY) = __numbers?(year, day) && !!__ordinal(year, day, start)
    def valid_jd?(number, _start = ITALY) = __numbers?(number)
    def gregorian_leap?(year) = (year = __whole(year, "year")) % 4 == 0 && (year % 100 != 0 || year % 400 == 0)
    def julian_leap?(year) = __whole(year, "year") % 4 == 0
    alias valid_date? valid_civil?
    alias leap? gregorian_leap?

    def valid_commercial?(year, week, day, start = ITALY)
      __numbers?(year, week, day) && !!__commercial(year, week, day, start)
    end

    def _load(text) = allocate.marshal_load(Marshal.load(text))

    def __blank = Primitive.allocate(self)
    def __on(number, start) = __blank.__set(number || raise(Error, "invalid date"), 0, 0, __start(start))
    def __numbers?(*values) = values.all? { |value| value.respond_to?(:to_int) }

    def __ordinal(year, day, start)
      DayNumbers.ordinal_day(__whole(year, "year"), __whole(day, "yday"), __start(start))
    end

    def __civil(year, month, day, start)
      day = __whole(day, "day")
      month = __whole(month, "month")
      DayNumbers.civil_day(__whole(year, "year"), month, day, __start(start))
    end

    def __commercial(year, week, day, start)
      DayNumbers.commercial_day(__whole(year, "year"), __whole(week, "cweek"), __whole(day, "cwday"), __start(start))
    end

    def __whole(value, name)
      return value if Primitive.integer?(value)

      Primitive.kind_of?(value, Numeric) ? value.floor : raise(TypeError, "invalid #{name} (not numeric)")
    end

    def __start(start)
      return start if Primitive.same?(start, ITALY)

      start = Convert.to_double(start) unless Primitive.integer?(start)
      return start if start.infinite? || start.between?(2_298_874, 2_426_355)

      Warnings.verbose("invalid start is ignored")
      ITALY
    end
  end

  def initialize(year = -4712, month = 1, day = 1, start = ITALY)
    __set(Date.__civil(year, month, day, start) || raise(Error, "invalid date"), 0, 0, Date.__start(start))
  end

  def __set(number, nanoseconds, offset, start)
    is_plain = Primitive.fixnum?(nanoseconds)
    @__number = number + (is_plain ? nanoseconds / NANOSECONDS_IN_DAY : nanoseconds.div(NANOSECONDS_IN_DAY))
    @__nanoseconds = is_plain ? nanoseconds % NANOSECONDS_IN_DAY : Moments.simplify(nanoseconds % NANOSECONDS_IN_DAY)
    @__offset = offset
    @__start = start
    @__year, @__month, @__day = DayNumbers.to_civil(@__number, start)
    self
  end

  def __blank = Primitive.allocate(Primitive.class_of(self))
  def __nanoseconds = @__nanoseconds
  def __offset = @__offset
  def __seconds = @__nanoseconds.div(Moment::BILLION)
  def __instant = @__number * NANOSECONDS_IN_DAY + @__nanoseconds - @__offset * Moment::BILLION
  def __on(number) = __blank.__set(number, @__nanoseconds, @__offset, @__start)

  def jd = @__number
  def mjd = @__number - 2_400_001
  def ld = @__number - 2_299_160
  def ajd = Moments.simplify(Kernel.Rational(__instant, NANOSECONDS_IN_DAY) - Kernel.Rational(1, 2))
  def amjd = Kernel.Rational(__instant, NANOSECONDS_IN_DAY) - 2_400_001
  def year = @__year
  def mon = @__month
  def mday = @__day
  def yday = @__number - DayNumbers.first_of(@__year, 1, @__start) + 1
  def wday = (@__number + 1) % 7
  def cwyear = DayNumbers.to_commercial(@__number, @__start)[0]
  def cweek = DayNumbers.to_commercial(@__number, @__start)[1]
  def cwday = @__number % 7 + 1
  def day_fraction = Primitive.kind_of?(self, DateTime) || @__nanoseconds != 0 ? __day_fraction : 0
  def __day_fraction = Kernel.Rational(@__nanoseconds, NANOSECONDS_IN_DAY)
  alias month mon
  alias day mday

  DAYNAMES.each_with_index { |name, index| define_method(:"#{name.downcase}?") { wday == index } }

  def start = @__start.to_f
  def julian? = @__number < @__start
  def gregorian? = !julian?
  def leap? = !DayNumbers.civil_day(@__year, 2, 29, gregorian? ? GREGORIAN : @__start).nil?
  def new_start(start = ITALY) = __blank.__set(@__number, @__nanoseconds, @__offset, Date.__start(start))
  def italy = new_start(ITALY)
  def england = new_start(ENGLAND)
  def julian = new_start(JULIAN)
  def gregorian = new_start(GREGORIAN)

  def +(days)
    return __on(@__number + days) if Primitive.integer?(days)

    exact = days.to_r if Primitive.kind_of?(days, Numeric)
    raise TypeError, "expected numeric" unless Primitive.kind_of?(exact, Rational)

    nanoseconds = exact * NANOSECONDS_IN_DAY
    nanoseconds = nanoseconds.round if Primitive.float?(days)
    __blank.__set(@__number, @__nanoseconds + nanoseconds, @__offset, @__start)
  end

  def -(other)
    return Kernel.Rational(__instant - other.__instant, NANOSECONDS_IN_DAY) if Primitive.kind_of?(other, Date)

    Primitive.kind_of?(other, Numeric) ? self + -other : raise(TypeError, "expected numeric")
  end

  def >>(months)
    year, month = (@__year * 12 + @__month - 1 + months).floor.divmod(12)
    day = @__day
    day -= 1 until (number = DayNumbers.civil_day(year, month + 1, day, @__start))
    __on(number)
  end

  def <<(months) = Primitive.kind_of?(months, Numeric) ? self >> -months : raise(TypeError, "expected numeric")
  def next_day(count = 1) = self + count
  def prev_day(count = 1) = self - count
  def next_month(count = 1) = self >> count
  def prev_month(count = 1) = self << count
  def next_year(count = 1) = self >> count * 12
  def prev_year(count = 1) = self << count * 12
  def succ = self + 1
  alias next succ

  def step(limit, by = 1)
    return to_enum(:step, limit, by) unless block_given?

    direction = by <=> 0
    raise ArgumentError, "#{by.inspect} not comparable with 0" unless Primitive.integer?(direction)

    date = self
    until direction != 0 && Convert.to_long(date <=> limit) == direction.clamp(-1, 1)
      yield date
      date += by
    end
    self
  end

  def upto(last, &block) = block ? step(last, 1, &block) : to_enum(:upto, last)
  def downto(first, &block) = block ? step(first, -1, &block) : to_enum(:downto, first)

  def <=>(other)
    return __compare(other) if Primitive.kind_of?(other, Date)
    return ajd <=> other if Primitive.kind_of?(other, Numeric)

    other.coerce(self).inject(:<=>) if Convert.responds?(other, :coerce)
  end

  def __compare(other)
    return __instant <=> other.__instant unless @__offset == other.__offset

    @__number == other.jd ? @__nanoseconds <=> other.__nanoseconds : @__number <=> other.jd
  end

  def ===(other)
    return @__number == other.jd if Primitive.kind_of?(other, Date)
    return @__number == other if Primitive.kind_of?(other, Numeric)

    other.coerce(self).inject(:==) if Convert.responds?(other, :coerce)
  end

  def eql?(other) = Primitive.kind_of?(other, Date) && self == other
  def hash = __instant.hash

  def strftime(format = "%Y-%m-%d") = DateFormat.render(self, Convert.to_str(format))
  def __render(format) = DateFormat.render(self, format).force_encoding(Encoding::US_ASCII)
  def to_s = __plain
  def iso8601 = __plain
  def rfc3339 = __render("%Y-%m-%dT%H:%M:%S%:z")
  def rfc2822 = __render("%a, %-d %b %Y %T %z")
  def httpdate = __in_utc.__render("%a, %d %b %Y %T GMT")
  def asctime = __render("%a %b %e %H:%M:%S %Y")
  alias xmlschema iso8601
  alias rfc822 rfc2822
  alias ctime asctime

  def __plain
    return __render("%Y-%m-%d") if @__year < 1000

    text = "#{@__year}#{@__month < 10 ? "-0" : "-"}#{@__month}#{@__day < 10 ? "-0" : "-"}#{@__day}"
    Primitive.string_set_encoding(text, Encodings::US_ASCII)
    text
  end

  def jisx0301
    era, = ERAS.find { |_, first| @__number >= first }
    era ? __render("#{era}#{(@__year - DateParsing::ERA_YEARS[era]).to_s.rjust(2, "0")}.%m.%d") : __render("%F")
  end

  def inspect
    number, seconds, nanoseconds = __universal
    reform = @__start.infinite? ? "#{"-" if @__start < 0}Inf" : @__start.to_i
    offset = "#{"+" if @__offset >= 0}#{@__offset}"
    "#<#{self.class}: #{self} ((#{number}j,#{seconds}s,#{nanoseconds.inspect}n),#{offset}s,#{reform}j)>"
  end

  def __in_utc = __blank.__set(@__number, @__nanoseconds - @__offset * Moment::BILLION, 0, @__start)
  def __universal = __instant.divmod(NANOSECONDS_IN_DAY).then { |number, rest| [number, *rest.divmod(Moment::BILLION)] }

  def to_date = self
  def to_datetime = DateTime.__blank.__set(@__number, 0, 0, @__start)
  def to_time = Time.local(*DayNumbers.to_civil(@__number, GREGORIAN))

  def marshal_dump
    number, seconds, nanoseconds = __universal
    [*number.divmod(MARSHAL_PERIOD), seconds, nanoseconds, @__offset, start]
  end

  def marshal_load(fields)
    raise TypeError, "invalid size" unless fields.size == 6

    periods, number, seconds, nanoseconds, offset, start = fields
    __set(periods * MARSHAL_PERIOD + number, (seconds + offset) * Moment::BILLION + nanoseconds, offset, start)
  end

  def deconstruct_keys(keys)
    raise Errors.wrong_type(keys, "Array or nil") unless keys.nil? || Primitive.array?(keys)

    (keys ? keys & __keys : __keys).to_h { |key| [key, __send__(key)] }
  end

  def __keys = %i[year month day yday wday]

  private

  def hour = __seconds / 3600
  def min = __seconds / 60 % 60
  def sec = __seconds % 60
  alias minute min
  alias second sec
end
