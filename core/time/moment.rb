# autoload: Internal::Moment, Internal::WrittenMoment, Internal::Moments, Internal::Calendar
module Internal
  # The proleptic Gregorian calendar, in days from 1970-01-01. Its years start in March, so a leap day comes last.
  module Calendar
    DAY = 86_400
    DAYS_IN_CYCLE = 146_097 # 400 years
    EPOCH = 719_468

    def self.days(year, month, day)
      year -= 1 if month <= 2
      (year * 365) + (year / 4) - (year / 100) + (year / 400) + (((153 * ((month + 9) % 12)) + 2) / 5) + day - 1 - EPOCH
    end

    def self.seconds(year, month, day, hour, minute, second)
      (days(year, month, day) * DAY) + (hour * 3600) + (minute * 60) + second
    end

    # Yields the year, month and day.
    def self.date(days)
      cycle = (days + EPOCH) / DAYS_IN_CYCLE
      rest = (days + EPOCH) % DAYS_IN_CYCLE
      year = (rest - (rest / 1460) + (rest / 36_524) - (rest / 146_096)) / 365
      rest -= (year * 365) + (year / 4) - (year / 100)
      month = ((5 * rest) + 2) / 153
      yield (cycle * 400) + year + (month >= 10 ? 1 : 0), ((month + 2) % 12) + 1, rest - (((153 * month) + 2) / 5) + 1
    end
  end

  # The value of a Time: an instant, seen from a zone. It never changes, but works out its fields only when asked.
  class Moment
    BILLION = 1_000_000_000

    # `nanoseconds` is an Integer or a Rational. `kind` is :local, :utc, :fixed, or :object for a timezone object.
    attr_reader :nanoseconds, :kind

    def initialize(nanoseconds, kind = :local, offset = nil, zone = nil, summer = false)
      @nanoseconds = nanoseconds
      @kind = kind
      @offset = offset
      @zone = zone
      @summer = summer
      @days = @clock = @year = @month = @day = @is_leap = nil
    end

    def self.utc(nanoseconds) = new(nanoseconds, :utc, 0, Primitive.symbol_name(:UTC))

    def utc? = @kind == :utc
    def seconds = Primitive.integer?(@nanoseconds) ? @nanoseconds / BILLION : @nanoseconds.div(BILLION)
    def fraction = Moments.simplify(@nanoseconds % BILLION)
    def nanosecond = fraction.to_i
    def subsecond = fraction == 0 ? 0 : Moments.in_seconds(fraction)

    def offset = @offset || settle.offset
    def zone = @offset ? @zone : settle.zone
    def summer? = @offset ? @summer : settle.summer?

    # Fixes a local time's zone, so that later changes to TZ leave it alone.
    def settle
      @offset, @summer, @zone = Zones.local_at(seconds) unless @offset
      self
    end

    def year = @year || split.year
    def month = @month || split.month
    def day = @day || split.day
    def hour = clock / 3600
    def minute = clock / 60 % 60
    def second = clock % 60 + (@is_leap ? 1 : 0)
    def days = @days || split.days
    def clock = @clock || split.clock
    def weekday = (days + 4) % 7
    def year_day = days - Calendar.days(year, 1, 1) + 1

    # See WrittenMoment.
    def normalize = self

    # The same zone at another instant.
    def at(nanoseconds)
      case @kind
      when :local then Moment.new(nanoseconds)
      when :object then Zones.through_object(nanoseconds, @zone) || Moment.new(nanoseconds, :fixed, @offset)
      else Moment.new(nanoseconds, @kind, @offset, @zone)
      end
    end

    private

    def split
      wall = Primitive.integer?(offset) ? seconds + offset : (@nanoseconds + (offset * BILLION)).div(BILLION)
      if Primitive.zone_counts_leap_seconds
        wall -= LeapSeconds.count(seconds)
        @is_leap = LeapSeconds.at?(seconds)
      end
      @days = wall / Calendar::DAY
      @clock = wall % Calendar::DAY
      Calendar.date(@days) { |year, month, day| @year, @month, @day = year, month, day }
      self
    end
  end

  # `Time.new(2023, 2, 31, in: "UTC")` stands for March 3. But in CRuby it shows the fields that it was given, until
  # something needs its day of the week or of the year.
  class WrittenMoment < Moment
    def initialize(nanoseconds, fields)
      super(nanoseconds, :utc, 0, Primitive.symbol_name(:UTC))
      @fields = fields
    end

    def year = @fields ? @fields[0] : super
    def month = @fields ? @fields[1] : super
    def day = @fields ? @fields[2] : super
    def hour = @fields ? @fields[3] : super
    def minute = @fields ? @fields[4] : super
    def second = @fields ? @fields[5] : super
    def weekday = normalize && super
    def year_day = normalize && super

    def normalize
      @fields = nil
      self
    end
  end

  # Between numbers and instants.
  module Moments
    BILLION = Moment::BILLION

    def self.simplify(number) = Primitive.integer?(number) || number.denominator != 1 ? number : number.numerator

    # As an Integer or a Rational.
    def self.exact(value)
      return value if Primitive.integer?(value)
      return simplify(value.to_r) if Primitive.float?(value) || Primitive.kind_of?(value, Rational)

      number = converted(value) unless value.nil? || Primitive.string?(value)
      return number if Primitive.integer?(number)
      return simplify(number) if !Primitive.undefined?(number) && Numbers.rational?(number)

      raise TypeError, "can't convert #{Primitive.class_of(value)} into an exact number"
    end

    # Time has `to_r` but no `to_int`, and is no number.
    def self.converted(value)
      number = Convert.check_call(value, :to_r)
      return Convert.check_call(value, :to_int) if Primitive.undefined?(number)

      number if Convert.responds?(value, :to_int)
    end

    # For the instant that some fields name, one of which was this second.
    def self.with_leap_seconds(nanoseconds, second)
      Primitive.zone_counts_leap_seconds ? LeapSeconds.add(nanoseconds, second) : nanoseconds
    end

    def self.in_seconds(nanoseconds) = Rationals.reduced(nanoseconds.numerator, nanoseconds.denominator * BILLION)
    def self.nanoseconds(seconds) = simplify(exact(seconds) * BILLION)
    def self.from_timespec(pair) = Time.__new(Moment.new((pair[0] * BILLION) + pair[1]))

    def self.to_timespec(time)
      unless Primitive.kind_of?(time, Time) || Primitive.kind_of?(time, Numeric)
        raise TypeError, "can't convert #{Convert.class_name(time)} into time"
      end

      moment = Primitive.kind_of?(time, Time) ? time.__moment : Moment.new(nanoseconds(time))
      [Convert.to_long(moment.seconds), moment.nanosecond]
    end
  end
end
