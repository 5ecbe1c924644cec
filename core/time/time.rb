# autoload: Time
class Time
  include Comparable

  class << self
    def __new(moment) = Primitive.allocate(self).__set(moment)

    def __at(nanoseconds, zone) = __new(zone.nil? ? Moment.new(nanoseconds) : Zones.at_instant(nanoseconds, zone, self))

    def now(in: nil) = __at(Primitive.wall_clock, { in: }[:in])

    def at(time, fraction = undefined, unit = :microsecond, in: nil)
      zone = { in: }[:in]
      unless Primitive.undefined?(fraction)
        return __at(Moments.simplify(Moments.nanoseconds(time) + (Moments.exact(fraction) * __scale(unit))), zone)
      end
      return __at(Moments.nanoseconds(time), zone) unless Primitive.kind_of?(time, Time)

      zone.nil? ? __new(time.__moment) : __at(time.__moment.nanoseconds, zone)
    end

    def __scale(unit)
      case unit
      when :millisecond then 1_000_000
      when :usec, :microsecond then 1000
      when :nsec, :nanosecond then 1
      else raise ArgumentError, "unexpected unit: #{unit}"
      end
    end

    def utc(*arguments)
      fields = TimeFields.from_list(arguments)
      __new(Moment.utc(Moments.with_leap_seconds(TimeFields.wall(fields), fields[5])))
    end
    alias gm utc

    def local(*fields)
      __new(Zones.from_local_fields(TimeFields.from_list(fields), fields.size == 10 && fields[8]))
    end
    alias mktime local

    private

    def _load(string) = TimeMarshalling.copy_variables(string, __new(TimeMarshalling.load(string, self)))
  end

  def initialize(year = undefined, month = undefined, day = nil, hour = nil, minute = nil, second = nil, zone = nil,
                 in: nil, precision: 9)
    raise TypeError, "already initialized #{Convert.class_name(self)}" if @__moment

    keyword = { in: }[:in]
    raise ArgumentError, "timezone argument given as positional and keyword arguments" if zone && keyword

    zone ||= keyword
    if Primitive.undefined?(year)
      now = Primitive.wall_clock
      return __set(zone ? Zones.at_instant(now, zone, Primitive.class_of(self)) : Moment.new(now))
    end
    if Primitive.undefined?(month) && Primitive.string?(year)
      fields, written = TimeFields::Parser.new(year, precision).parse
      zone = written || zone
    else
      fields = TimeFields.fields(year, Primitive.undefined?(month) ? nil : month, day, hour, minute, second)
    end
    is_summer = Primitive.same?(zone, :dst)
    return __set(Zones.from_local_fields(fields, is_summer)) if zone.nil? || is_summer || Primitive.same?(zone, :std)

    moment = Zones.at_fields(fields, zone, Primitive.class_of(self))
    __set(moment.utc? ? TimeFields.as_written(moment, fields) : moment)
  end

  def initialize_copy(other)
    super
    __set(other.__moment)
  end

  def __set(moment)
    @__moment = moment
    self
  end

  def __moment = @__moment || raise(TypeError, "uninitialized #{Convert.class_name(self)}")
  def __derive(moment) = Primitive.class_of(self).__new(moment)
  def __shift_to(nanoseconds) = Time.__new(__moment.at(Moments.simplify(nanoseconds)))

  def to_i = __moment.seconds
  alias tv_sec to_i

  def nsec = __moment.nanosecond
  alias tv_nsec nsec

  def usec = __moment.nanosecond / 1000
  alias tv_usec usec

  def to_f = __seconds_as_float(__moment.nanoseconds)
  def to_r = Moments.in_seconds(__moment.nanoseconds)
  def subsec = __moment.subsecond

  def __seconds_as_float(nanoseconds)
    return Numbers.float(nanoseconds / Moment::BILLION) unless nanoseconds.denominator == 1

    nanoseconds = nanoseconds.numerator
    is_whole = Primitive.fixnum?(nanoseconds) && nanoseconds % Moment::BILLION == 0
    is_whole ? (nanoseconds / Moment::BILLION).to_f : nanoseconds / 1e9
  end

  def year = __moment.year
  def hour = __moment.hour
  def min = __moment.minute
  def sec = __moment.second
  def wday = __moment.weekday
  def yday = __moment.year_day

  def mon = __moment.month
  alias month mon

  def mday = __moment.day
  alias day mday

  def sunday? = __moment.weekday == 0
  def monday? = __moment.weekday == 1
  def tuesday? = __moment.weekday == 2
  def wednesday? = __moment.weekday == 3
  def thursday? = __moment.weekday == 4
  def friday? = __moment.weekday == 5
  def saturday? = __moment.weekday == 6

  def zone
    zone = __moment.zone
    Primitive.string?(zone) ? Primitive.string_copy(zone) : zone
  end
  alias __zone zone

  def utc_offset = __moment.offset
  alias gmt_offset utc_offset
  alias gmtoff utc_offset

  def isdst = __moment.summer?
  alias dst? isdst

  def utc? = __moment.utc?
  alias gmt? utc?

  def to_a
    at = __moment.normalize
    [at.second, at.minute, at.hour, at.day, at.month, at.year, at.weekday, at.year_day, at.summer?, __zone]
  end

  def deconstruct_keys(keys)
    unless keys.nil? || Primitive.array?(keys)
      raise TypeError, "wrong argument type #{Convert.class_name(keys)} (expected Array or nil)"
    end

    at = __moment.normalize
    fields = { year: at.year, month: at.month, day: at.day, yday: at.year_day, wday: at.weekday, hour: at.hour,
               min: at.minute, sec: at.second, subsec: at.subsecond, dst: at.summer?, zone: __zone }
    keys ? fields.slice(*keys.take_while { |key| Primitive.symbol?(key) }) : fields
  end

  def utc = __moment.utc? ? self : __set(Moment.utc(@__moment.nanoseconds))
  alias gmtime utc

  def getutc = __derive(__moment.utc? ? __moment : Moment.utc(__moment.nanoseconds))
  alias getgm getutc

  def localtime(zone = nil)
    return self if zone.nil? && (__moment.kind == :local || __moment.kind == :object)

    __set(__seen_from(zone))
  end

  def getlocal(zone = nil) = __derive(__seen_from(zone))

  def __seen_from(zone)
    nanoseconds = __moment.nanoseconds
    zone.nil? ? Moment.new(nanoseconds).settle : Zones.at_instant(nanoseconds, zone, Primitive.class_of(self))
  end

  def +(other)
    raise TypeError, "time + time?" if Primitive.kind_of?(other, Time)

    __shift_to(__moment.nanoseconds + Moments.nanoseconds(other))
  end

  def -(other)
    return __seconds_as_float(__moment.nanoseconds - other.__moment.nanoseconds) if Primitive.kind_of?(other, Time)

    __shift_to(__moment.nanoseconds - Moments.nanoseconds(other))
  end

  def round(digits = nil) = __quantize(digits) { |units| (units + Rationals.make(1, 2)).floor }
  def floor(digits = nil) = __quantize(digits) { |units| units.floor }
  def ceil(digits = nil) = __quantize(digits) { |units| units.ceil }

  def __quantize(digits)
    digits = digits.nil? ? 0 : Convert.to_long(digits)
    raise ArgumentError, "negative ndigits given" if digits < 0

    unit = Rationals.reduced(Moment::BILLION, 10**digits)
    __shift_to(yield(__moment.nanoseconds / unit) * unit)
  end

  def <=>(other)
    return __moment.nanoseconds <=> other.__moment.nanoseconds if Primitive.kind_of?(other, Time)

    Recursion.guard(:<=>, self, other) do |recursive|
      order = Convert.check_call(other, :<=>, self) unless recursive
      -Compare.sign(order, self, other) unless Primitive.undefined?(order) || order.nil?
    end
  end

  def eql?(other) = Primitive.kind_of?(other, Time) && __moment.nanoseconds == other.__moment.nanoseconds
  def hash = __moment.nanoseconds.hash

  def strftime(format)
    format = Convert.to_str(format)
    unless Primitive.encoding_extends_ascii(Primitive.string_encoding(format))
      raise ArgumentError, "format should have ASCII compatible encoding"
    end

    Warnings.verbose("strftime called with empty format string") if format.empty?
    TimeFormat.new(__moment.normalize).render(format)
  end

  def to_s = __text(__moment.utc? ? "%Y-%m-%d %H:%M:%S UTC" : "%Y-%m-%d %H:%M:%S %z")

  def ctime = __text("%a %b %e %H:%M:%S %Y")
  alias asctime ctime

  def inspect
    fraction = __moment.fraction
    text = __text(fraction != 0 && Primitive.integer?(fraction) ? "%Y-%m-%d %H:%M:%S.%N" : "%Y-%m-%d %H:%M:%S")
    text.chop! while fraction != 0 && Primitive.integer?(fraction) && text.end_with?("0")
    text << " #{__moment.subsecond}" unless Primitive.integer?(fraction)
    return text << " UTC" if __moment.utc?

    text << (__moment.offset.round % 60 == 0 ? __text(" %z") : __text(" %::z").delete(":"))
  end

  def xmlschema(digits = 0)
    digits = Convert.to_long(digits)
    return __text(__moment.utc? ? "%FT%TZ" : "%FT%T%:z") if digits <= 0

    __text("%FT%T#{__decimals(digits)}#{__moment.utc? ? "Z" : "%:z"}")
  end
  alias iso8601 xmlschema

  # Those of the wall clock, which an offset with a fraction of its own moves.
  def __decimals(digits)
    Strings.check_size(digits)
    fraction = (__moment.nanoseconds + __moment.offset * Moment::BILLION) % Moment::BILLION
    ".#{(fraction * 10**digits).div(Moment::BILLION).to_s.rjust(digits, "0")}"
  end

  def __text(format) = TimeFormat.new(__moment).render(Primitive.string_copy_as(format, Encodings::US_ASCII))

  private

  def _dump(_limit = nil) = TimeMarshalling.dump(self)
end
