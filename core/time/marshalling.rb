# autoload: Internal::TimeMarshalling
module Internal
  # Marshal's form of a Time: its UTC fields in two words, and the rest in variables whose names have no `@`.
  module TimeMarshalling
    BASE_YEAR = 1900
    LAST_YEAR = BASE_YEAR + 0xffff

    def self.dump(time)
      moment = time.__moment
      utc = Moment.utc(moment.nanoseconds)
      year = Bounds.clamp(utc.year, BASE_YEAR, LAST_YEAR)
      date = (1 << 31) | (moment.utc? ? 1 << 30 : 0) | ((year - BASE_YEAR) << 14) | ((utc.month - 1) << 10) |
             (utc.day << 5) | utc.hour
      string = [date, (utc.minute << 26) | (utc.second << 20) | (utc.nanosecond / 1000)].pack("VV")
      string << excess_years((utc.year - year).abs) unless year == utc.year
      copy_variables(time, string)
      dump_fraction(string, utc.fraction % 1000)
      Primitive.ivar_set(string, :offset, moment.offset) unless moment.utc?
      Primitive.ivar_set(string, :zone, moment.kind == :object ? moment.zone.name : moment.zone)
      string
    end

    def self.excess_years(count)
      bytes = count.digits(256).pack("C*")
      Marshal.dump(bytes.bytesize).byteslice(3..) << bytes
    end

    def self.dump_fraction(string, nanoseconds)
      return if nanoseconds == 0

      Primitive.ivar_set(string, :nano_num, nanoseconds.numerator)
      Primitive.ivar_set(string, :nano_den, nanoseconds.denominator)
      return if nanoseconds < 1

      digits = nanoseconds.to_i.to_s.rjust(3, "0")
      Primitive.ivar_set(string, :submicro, [digits.end_with?("0") ? digits.chop : digits].pack("H*"))
    end

    def self.load(string, klass)
      string = Convert.to_str(string)
      raise TypeError, "marshaled time format differ" if string.bytesize < 8

      date, clock = string.unpack("VV")
      return Moment.new((date * Moment::BILLION) + (clock * 1000)) if date[31] == 0

      year, month = (load_year(string, date[14, 16]) * 12 + date[10, 4]).divmod(12)
      seconds = Calendar.seconds(year, month + 1, date[5, 5], date[0, 5], clock[26, 6], clock[20, 6])
      nanoseconds = (seconds * Moment::BILLION) + (clock[0, 20] * 1000) + load_fraction(string)
      nanoseconds = Moments.with_leap_seconds(nanoseconds, clock[20, 6])
      date[30] == 1 ? Moment.utc(nanoseconds) : in_zone(nanoseconds, string, klass)
    end

    def self.load_year(string, stored)
      year = variable(string, :year) || (BASE_YEAR + stored)
      return year if string.bytesize == 8

      size = Marshal.load("\x04\bi".b << string.b.byteslice(8..))
      excess = string.bytes.last(size).reverse.inject(0) { |total, byte| (total << 8) | byte }
      stored == 0 ? year - excess : year + excess
    end

    def self.load_fraction(string)
      numerator, denominator = variable(string, :nano_num), variable(string, :nano_den)
      return Moments.simplify(Kernel.Rational(numerator, denominator)) if numerator && denominator

      packed = variable(string, :submicro)
      packed ? packed.unpack1("H3").ljust(3, "0").to_i : 0
    end

    def self.in_zone(nanoseconds, string, klass)
      offset, name = variable(string, :offset), variable(string, :zone)
      name = nil unless Primitive.string?(name) && !Primitive.contains_nul(name)
      object = name && Zones.find(klass, name)
      moment = object && Zones.through_object(nanoseconds, object)
      return moment if moment
      return Moment.new(nanoseconds) unless Primitive.kind_of?(offset, Numeric) && offset.abs < Calendar::DAY

      Moment.new(nanoseconds, :fixed, offset, name)
    end

    def self.variable(string, name)
      value = Primitive.ivar_get(string, name)
      value unless Primitive.undefined?(value)
    end

    def self.copy_variables(source, target)
      Primitive.ivar_names(source).each do |name|
        next if Primitive.hidden_name?(name) || !name.start_with?("@")

        Primitive.ivar_set(target, name, Primitive.ivar_get(source, name))
      end
      target
    end
  end
end
