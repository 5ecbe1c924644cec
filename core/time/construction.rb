# autoload: Internal::TimeFields
module Internal
  # The arguments of Time.new, Time.utc and Time.local. The results are fields, from the year to the second.
  module TimeFields
    BILLION = Moment::BILLION
    MONTHS = %w[jan feb mar apr may jun jul aug sep oct nov dec]

    # With ten arguments, in the order of Time#to_a.
    def self.from_list(arguments)
      return fields(*arguments) if arguments.size > 0 && arguments.size <= 6
      return fields(*arguments.first(6).reverse) if arguments.size == 10
      raise Errors.arity(arguments.size, 1, 8) unless Bounds.within?(arguments.size, 1, 8)

      microseconds = arguments[6] if arguments.size == 7
      return fields(*arguments.first(6)) if microseconds.nil?

      fraction = Moments.simplify(number(microseconds) * 1000)
      raise ArgumentError, "subsecx out of range" unless fraction >= 0 && fraction < BILLION

      whole = fields(*arguments.first(5), arguments[5] && integer(arguments[5]))
      whole[5] += Moments.in_seconds(fraction)
      whole
    end

    # In nanoseconds, as if the zone were UTC.
    def self.wall(fields) = Moments.simplify(Calendar.seconds(*fields) * BILLION)

    # Converted and checked. The seconds may have a fraction.
    def self.fields(year, month = nil, day = nil, hour = nil, minute = nil, second = nil)
      if Primitive.fixnum?(year) && plain?(month, 1, 12) && plain?(day, 1, 31) &&
         plain?(hour, 0, 23) && plain?(minute, 0, 59) && plain?(second, 0, 59)
        return [year, month || 1, day || 1, hour || 0, minute || 0, second || 0]
      end

      converted_fields(year, month, day, hour, minute, second)
    end

    def self.plain?(value, low, high) = Primitive.fixnum?(value) ? value >= low && value <= high : Primitive.nil?(value)

    def self.converted_fields(year, month, day, hour, minute, second)
      year = integer(year)
      month = month.nil? ? 1 : storable(month_number(month), 15)
      day = day.nil? ? 1 : storable(small(day), 31)
      hour = hour.nil? ? 0 : storable(small(hour), 31)
      minute = minute.nil? ? 0 : storable(small(minute), 63)
      second = second.nil? ? 0 : number(second)
      storable(second.floor, 63)
      check(month, 1, 12, "mon")
      check(day, 1, 31, "mday")
      check(hour, 0, 24, "hour")
      check(minute, 0, hour == 24 ? 0 : 59, "min")
      check(second.floor, 0, hour == 24 ? 0 : 60, "sec")
      [year, month, day, hour, minute, second]
    end

    # The Moment for Time.new, given that it is in UTC.
    def self.as_written(moment, fields)
      year, month, day, hour, minute, second = fields
      overflows = day > 28 && Calendar.days(year, month, day) >= Calendar.days(year + month / 12, month % 12 + 1, 1)
      return moment unless overflows || second >= 60

      day, hour = day % 31 + 1, 0 if hour == 24
      WrittenMoment.new(moment.nanoseconds, [year, month, day, hour, minute, second.floor])
    end

    # CRuby keeps each field in a few bits. If a value does not fit them, its message does not name the field.
    def self.storable(value, largest)
      return value if value >= 0 && value <= largest

      Convert.to_c_int(value)
      raise ArgumentError, "argument out of range"
    end

    def self.check(value, low, high, name)
      raise ArgumentError, "#{name} out of range" if value < low || value > high
    end

    def self.integer(value)
      return value if Primitive.fixnum?(value)
      return Kernel.Integer(value, 10) if Primitive.string?(value)

      Convert.to_int(value)
    end

    def self.small(value) = Primitive.float?(value) ? Convert.to_c_int(value) : integer(value)
    def self.number(value) = Primitive.string?(value) ? integer(value) : Moments.exact(value)

    def self.month_number(value)
      return value if Primitive.fixnum?(value)

      name = Convert.try_str(value)
      index = name && MONTHS.index(name.downcase)
      index ? index + 1 : small(name || value)
    end

    # Reads "2020-12-25 00:56:17.5 +09:00".
    class Parser
      def initialize(text, precision)
        raise ArgumentError, "time string should have ASCII compatible encoding" unless text.encoding.ascii_compatible?

        @text = text
        @place = 0
        @precision = precision.nil? ? -1 : Convert.to_long(precision)
      end

      # [fields, zone or nil]
      def parse
        refuse if space?(0) || space?(@text.bytesize - 1)
        fields = [year]
        return [TimeFields.fields(*fields), nil] if finished?

        fields << two_digits("mon", 15) if take("-")
        fields << two_digits("mday", 31) if fields.size == 2 && take("-")
        fields.concat(clock) if fields.size == 3 && (take("T") || skip_spaces) && digit?(@place)
        zone = trailing_zone
        raise ArgumentError, "no time information" if fields.size <= 3 && !zone

        [TimeFields.fields(*fields), zone]
      end

      private

      def refuse = raise(ArgumentError, "can't parse: #{@text.inspect}")
      def finished? = @place >= @text.bytesize
      def byte(place) = @text.getbyte(place) || 0
      def digit?(place) = Bounds.within?(byte(place), 48, 57)
      def space?(place) = byte(place) == 32 || Bounds.within?(byte(place), 9, 13)
      def take(character) = byte(@place) == character.ord && (@place += 1)
      def skip_spaces = !span { space?(@place) }.empty?
      def digits = span { digit?(@place) }

      def span
        start = @place
        @place += 1 while !finished? && yield
        @text.byteslice(start, @place - start)
      end

      def year
        sign = take("-") ? -1 : take("+") && 1
        text = digits
        refuse if text.empty? && (@place == 0 || finished?)
        # CRuby counts the sign as a digit, and counts one too many in a text that is only zeros.
        width = finished? && text.size > 1 && text.to_i == 0 ? @place + 1 : @place
        raise ArgumentError, "year must be 4 or more digits: #{@text.byteslice(0, @place)}" if width < 4

        text.to_i * (sign || 1)
      end

      # `largest` is what CRuby has room for. The field's true range is checked later.
      def two_digits(name, largest)
        start = @place - 1
        text = digits
        return text.to_i.tap { TimeFields.check(it, 0, largest, name) } if text.size == 2

        mark = @text.byteslice(start, 1)
        after = " after '#{mark}'" if mark == "-" || mark == ":"
        raise ArgumentError, "two digits #{name} is expected#{after}: #{@text.byteslice(start, 11)}"
      end

      def clock
        @clock_start = @place
        hour = two_digits("hour", 31)
        minute = next_field("hour", "min")
        second = next_field("min", "sec")
        [hour, minute, take(".") ? second + fraction : second]
      end

      def clock_error(message) = ArgumentError.new("#{message}: #{@text.byteslice(@clock_start..@place)}")

      def next_field(previous, name)
        raise clock_error("fraction #{previous} is not supported") if byte(@place) == ".".ord
        raise clock_error("missing #{name} part") unless take(":")

        two_digits(name, 63)
      end

      def fraction
        text = digits
        text = text[0, @precision] if @precision >= 0
        raise clock_error("subsecond expected after dot") if text.empty?

        Kernel.Rational(text.to_i, 10**text.size)
      end

      def trailing_zone
        skip_spaces
        zone = span { !space?(@place) }
        raise ArgumentError, "can't parse at:#{@text.byteslice(@place..)}" unless finished?

        zone unless zone.empty?
      end
    end
  end
end
