# autoload: Internal::Library_date_core

# A day's number and the nanoseconds into it, both in local time; an offset in seconds; and the day of calendar reform.
# Libraries such as ActiveSupport and Timecop replace Date's public methods, so these call only the hidden ones.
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
  private_constant :NANOSECONDS_IN_DAY, :ERAS

  class << self
    def allocate = super.__set(0, 0, 0, ITALY)
    def today(start = ITALY) = __on(__today, start)
    def jd(number = 0, start = ITALY) = __on(DateArguments.whole(number, "jd"), start).__plus(number % 1)

    def civil(year = -4712, month = 1, day = 1, start = ITALY)
      return __blank.__set_civil(year, month, day, start) if DateArguments.plain_civil?(year, month, day, start)

      __on(DateArguments.civil(year, month, day, start), start)
    end

    def ordinal(year = -4712, day = 1, start = ITALY)
      __on(DateArguments.ordinal(year, day, start), start).__plus(day % 1)
    end

    def commercial(year = -4712, week = 1, day = 1, start = ITALY)
      __on(DateArguments.commercial(year, week, day, start), start).__plus(day % 1)
    end

    def valid_civil?(year, month, day, start = ITALY)
      DateArguments.valid?(year, month, day) { |*fields| DayNumbers.civil_day(*fields, DateArguments.start(start)) }
    end
    alias valid_date? valid_civil?

    def valid_ordinal?(year, day, start = ITALY)
      DateArguments.valid?(year, day) { |*fields| DayNumbers.ordinal_day(*fields, DateArguments.start(start)) }
    end

    def valid_commercial?(year, week, day, start = ITALY)
      DateArguments.valid?(year, week, day) { |*fields| DayNumbers.commercial_day(*fields, DateArguments.start(start)) }
    end

    def valid_jd?(number, _start = ITALY) = Primitive.kind_of?(number, Numeric)
    def julian_leap?(year) = DateArguments.year(year) % 4 == 0
    def gregorian_leap?(year) = (year = DateArguments.year(year)) % 4 == 0 && (year % 100 != 0 || year % 400 == 0)
    alias leap? gregorian_leap?

    def _load(text) = __blank.__load(Marshal.load(text))

    def __blank = Primitive.allocate(self)
    def __on(number, start) = __blank.__set(number || raise(Error, "invalid date"), 0, 0, DateArguments.start(start))
    def __today = Moment.new(Primitive.wall_clock).days + DayNumbers::UNIX_EPOCH
  end

  def initialize(year = -4712, month = 1, day = 1, start = ITALY)
    return __set_civil(year, month, day, start) if DateArguments.plain_civil?(year, month, day, start)

    number = DateArguments.civil(year, month, day, start) || raise(Error, "invalid date")
    __set(number, 0, 0, DateArguments.start(start))
  end

  def initialize_copy(other)
    Primitive.check_frozen(self)
    raise Errors.wrong_type(other, "Date") unless Primitive.kind_of?(other, Date)

    __set(other.__number, other.__nanoseconds, other.__offset, other.__start)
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

  def __set_civil(year, month, day, start)
    @__number = DayNumbers.from_civil(year, month, day, start)
    @__nanoseconds = 0
    @__offset = 0
    @__start = start
    @__year, @__month, @__day = year, month, day
    self
  end

  def __blank = Primitive.allocate(Primitive.class_of(self))
  def __nanoseconds = @__nanoseconds
  def __offset = @__offset
  def __start = @__start
  def __seconds = @__nanoseconds.div(Moment::BILLION)
  def __instant = @__number * NANOSECONDS_IN_DAY + @__nanoseconds - @__offset * Moment::BILLION
  def __on(number) = __blank.__set(number, @__nanoseconds, @__offset, @__start)
  def __days(nanoseconds) = Rationals.reduced(nanoseconds.numerator, nanoseconds.denominator * NANOSECONDS_IN_DAY)

  def jd = @__number
  def mjd = @__number - 2_400_001
  def ld = @__number - 2_299_160
  def ajd = Moments.simplify(__days(__instant - NANOSECONDS_IN_DAY / 2))
  def amjd = __days(__instant - 2_400_001 * NANOSECONDS_IN_DAY)
  def year = @__year
  def mon = @__month
  def mday = @__day
  def yday = @__number - DayNumbers.first_of(@__year, 1, @__start) + 1
  def wday = (@__number + 1) % 7
  def cwyear = DayNumbers.to_commercial(@__number, @__start)[0]
  def cweek = DayNumbers.to_commercial(@__number, @__start)[1]
  def cwday = @__number % 7 + 1
  def day_fraction = Primitive.kind_of?(self, DateTime) || @__nanoseconds != 0 ? __days(@__nanoseconds) : 0
  alias month mon
  alias day mday
  alias __number jd
  alias __ajd ajd
  alias __year year
  alias __month mon
  alias __day mday
  alias __year_day yday
  alias __weekday wday

  DAYNAMES.each_with_index { |name, index| define_method(:"#{name.downcase}?") { __weekday == index } }

  def start = @__start.to_f
  def julian? = @__number < @__start
  def gregorian? = @__number >= @__start
  def leap? = !DayNumbers.civil_day(@__year, 2, 29, @__number >= @__start ? GREGORIAN : @__start).nil?
  def new_start(start = ITALY) = __with_start(DateArguments.start(start))
  def italy = __with_start(ITALY)
  def england = __with_start(ENGLAND)
  def julian = __with_start(JULIAN)
  def gregorian = __with_start(GREGORIAN)
  def __with_start(start) = __blank.__set(@__number, @__nanoseconds, @__offset, start)

  def +(days)
    return __on(@__number + days) if Primitive.integer?(days)

    __blank.__set(@__number, @__nanoseconds + DateArguments.nanoseconds(days), @__offset, @__start)
  end
  alias __plus +

  def -(other)
    return __days(__instant - other.__instant) if Primitive.kind_of?(other, Date)

    __plus(-DateArguments.numeric(other))
  end
  alias __minus -

  def >>(months)
    count = @__year * 12 + @__month - 1 + months
    year = Convert.to_int(count.div(12))
    month = Convert.to_int(count % 12) + 1
    day = @__day
    day -= 1 until (number = DayNumbers.civil_day(year, month, day, @__start))
    __on(number)
  end
  alias __months_on >>

  def <<(months) = __months_on(-DateArguments.numeric(months))
  def next_day(count = 1) = __plus(count)
  def prev_day(count = 1) = __minus(count)
  def next_month(count = 1) = __months_on(count)
  def prev_month(count = 1) = __months_on(-DateArguments.numeric(count))
  def next_year(count = 1) = __months_on(count * 12)
  def prev_year(count = 1) = __months_on(-DateArguments.numeric(count * 12))
  def succ = __on(@__number + 1)
  alias next succ

  def step(limit, by = undefined, &)
    return __step(limit, Primitive.undefined?(by) ? 1 : by, &) if block_given?

    Primitive.undefined?(by) ? Enumerators.unsized(self, :step, limit) : Enumerators.unsized(self, :step, limit, by)
  end

  def upto(last, &) = block_given? ? __step(last, 1, &) : Enumerators.unsized(self, :upto, last)
  def downto(first, &) = block_given? ? __step(first, -1, &) : Enumerators.unsized(self, :downto, first)

  def __step(limit, by)
    direction = by <=> 0
    raise ArgumentError, "#{by.inspect} not comparable with 0" unless Primitive.integer?(direction)

    date = self
    until direction != 0 && Convert.to_long(date.__order(limit)) == Bounds.clamp(direction, -1, 1)
      yield date
      date = date.__plus(by)
    end
    self
  end

  def <=>(other)
    return __compare(other) if Primitive.kind_of?(other, Date)

    Primitive.kind_of?(other, Numeric) ? __ajd <=> other : Coercion.compare(self, other)
  end
  alias __order <=>

  def __compare(other)
    return __instant <=> other.__instant unless @__offset == other.__offset

    @__number == other.__number ? @__nanoseconds <=> other.__nanoseconds : @__number <=> other.__number
  end

  def ===(other)
    return @__number == other.__number if Primitive.kind_of?(other, Date)
    return @__number == other if Primitive.kind_of?(other, Numeric)

    left, right = Coercion.optional_pair(self, other) || (return nil)
    left == right
  end

  def eql?(other) = Primitive.kind_of?(other, Date) && __compare(other) == 0
  def hash = Primitive.hash_code(__instant)

  def strftime(format = undefined) = Primitive.undefined?(format) ? __plain : __strftime(format)

  def __strftime(format)
    format = DateParsing.ascii_compatible(format, "format")
    Warnings.verbose("strftime called with empty format string") if format.empty?
    DateFormat.render(self, format)
  end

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
    Convert.to_c_int(@__number) if Primitive.fixnum?(@__number) && @__number > 0
    era, = ERAS.find { |_, first| @__number >= first } if Primitive.fixnum?(@__number)
    era ? __render("#{era}#{(@__year - DateParsing::ERA_YEARS[era]).to_s.rjust(2, "0")}.%m.%d") : __render("%F")
  end
  alias __jisx0301 jisx0301

  def inspect
    number, seconds, nanoseconds = __universal
    reform = @__start.infinite? ? "#{"-" if @__start < 0}Inf" : @__start.to_i
    offset = "#{"+" if @__offset >= 0}#{@__offset}"
    fields = "(#{number}j,#{seconds}s,#{nanoseconds.inspect}n),#{offset}s,#{reform}j"
    text = "#<#{Primitive.class_of(self)}: #{self} (#{fields})>"
    text.ascii_only? ? text.force_encoding(Encoding::US_ASCII) : text
  end

  def __in_utc = __blank.__set(@__number, @__nanoseconds - @__offset * Moment::BILLION, 0, @__start)
  def __universal = __instant.divmod(NANOSECONDS_IN_DAY).then { |number, rest| [number, *rest.divmod(Moment::BILLION)] }

  def to_date = self
  def to_datetime = DateTime.__blank.__set(@__number, 0, 0, @__start)
  def to_time = Time.__send__(:local, *DayNumbers.to_civil(@__number, GREGORIAN))

  def marshal_dump
    number, seconds, nanoseconds = __universal
    fields = [*number.divmod(DayNumbers::PERIOD), seconds, nanoseconds, @__offset, @__start.to_f]
    TimeMarshalling.copy_variables(self, fields)
  end

  def marshal_load(fields)
    Primitive.check_frozen(self)
    raise TypeError, "expected an array" unless Primitive.array?(fields)

    case fields.size
    when 6
      periods, number, seconds, nanoseconds, offset, start = fields
      __set(periods * DayNumbers::PERIOD + number, (seconds + offset) * Moment::BILLION + nanoseconds, offset, start)
    when 3 then __load_astronomical(*fields) # up to Ruby 1.9.2
    when 2 then __load_astronomical(fields[0] - Rationals.make(1, 2), 0, __old_start(fields[1])) # up to Ruby 1.6
    else raise TypeError, "invalid size"
    end
    TimeMarshalling.copy_variables(fields, self)
  end
  alias __load marshal_load

  def __old_start(start) = Primitive.kind_of?(start, Numeric) ? start : (start ? GREGORIAN : JULIAN)

  def __load_astronomical(day, offset, start)
    offset = (offset * Calendar::DAY).round
    nanoseconds = ((day + Rationals.make(1, 2)) * NANOSECONDS_IN_DAY).round
    __set(0, nanoseconds + offset * Moment::BILLION, offset, Convert.to_double(start))
  end

  def deconstruct_keys(keys) = __pick(keys, __fields)
  def __fields = { year: @__year, month: @__month, day: @__day, yday: __year_day, wday: __weekday }

  def __pick(keys, fields)
    return fields if keys.nil?
    unless Primitive.array?(keys)
      raise TypeError, "wrong argument type #{Convert.class_name(keys)} (expected Array or nil)"
    end

    fields.slice(*keys)
  end

  private

  def hour = __seconds / 3600
  def min = __seconds / 60 % 60
  def sec = __seconds % 60
  alias minute min
  alias second sec
end
