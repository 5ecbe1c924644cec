# autoload: Internal::Zones
module Internal
  # The local zone, offsets from UTC, and timezone objects. A `wall` time counts as if the zone were UTC.
  module Zones
    BILLION = Moment::BILLION
    CYCLE = Calendar::DAYS_IN_CYCLE * Calendar::DAY
    OFFSET_FORMS = '"+HH:MM", "-HH:MM", "UTC" or "A".."I","K".."Z"'
    MILITARY = "YXWVUTSRQPONZABCDEFGHIKLM"

    # About the last second whose year the C library can hold.
    LAST_SYSTEM_SECOND = 67_768_036_191_500_000

    # [offset, whether it is summer time, abbreviation]. Beyond the C library's years, rules repeat with the calendar.
    def self.local_at(seconds)
      seconds = (seconds % CYCLE) + (seconds < 0 ? -3 * CYCLE : 2 * CYCLE) if seconds.abs > LAST_SYSTEM_SECOND
      Posix.check(Primitive.local_zone_at(seconds))
    end

    # When the clocks go back, a time that occurs twice means the later one, or the earlier if `summer`. When they go
    # forward, a time that is skipped moves forward too. Second 60 takes the offset of the later second 59.
    def self.from_local_fields(fields, summer)
      wall = TimeFields.wall(fields)
      seconds = wall.div(BILLION) - (fields[5] >= 60 ? 1 : 0)
      seconds += LeapSeconds.count(seconds) if Primitive.zone_counts_leap_seconds
      before, after = local_at(seconds - Calendar::DAY)[0], local_at(seconds + Calendar::DAY)[0]
      offsets = before == after ? [before] : [before, after].select { |offset| local_at(seconds - offset)[0] == offset }
      offset = (summer && fields[5] < 60 ? offsets.first : offsets.last) || before
      Moment.new(Moments.with_leap_seconds(wall - (offset * BILLION), fields[5])).settle
    end

    def self.at_instant(nanoseconds, zone, klass)
      resolve(zone, klass) { |object| through_object(nanoseconds, object) }.then do |found|
        Primitive.kind_of?(found, Moment) ? found : with_offset(nanoseconds, found)
      end
    end

    def self.at_fields(fields, zone, klass)
      wall = TimeFields.wall(fields)
      found = resolve(zone, klass) { |object| from_object_wall(wall, object) }
      return found if Primitive.kind_of?(found, Moment)

      instant = found == :utc ? wall : Moments.simplify(wall - (found * BILLION))
      with_offset(Moments.with_leap_seconds(instant, fields[5]), found)
    end

    def self.with_offset(nanoseconds, offset)
      offset == :utc ? Moment.utc(nanoseconds) : Moment.new(nanoseconds, :fixed, offset)
    end

    # An offset, :utc, or the Moment that the block makes from a timezone object.
    def self.resolve(zone, klass)
      moment = yield zone unless Primitive.string?(zone) || Primitive.integer?(zone)
      return moment if moment

      text = Convert.try_str(zone) or return checked_offset(Moments.exact(zone))
      offset = parse_offset(text)
      return offset == :utc ? offset : checked_offset(offset) if offset

      object = find(klass, text)
      (object && yield(object)) or
        raise ArgumentError, "#{OFFSET_FORMS} expected for utc_offset: #{Convert.to_s(zone).b}"
    end

    def self.find(klass, name)
      object = Convert.check_call(klass, :find_timezone, name)
      object unless Primitive.undefined?(object)
    end

    def self.checked_offset(offset)
      offset.abs < Calendar::DAY ? offset : raise(ArgumentError, "utc_offset out of range")
    end

    def self.parse_offset(text)
      return unless text.ascii_only?
      return :utc if text == "Z" || text.casecmp?("UTC")
      return MILITARY.index(text)&.then { |index| (index - 12) * 3600 } if text.size == 1
      return unless text.start_with?("+", "-")

      fields = text.include?(":") ? text[1..].split(":", -1) : text[1..].chars.each_slice(2).map(&:join)
      return unless fields.size <= 3 && fields.all? { |field| field.size == 2 && field.count("0-9") == 2 }

      hours, minutes, seconds = fields.map(&:to_i) + [0, 0]
      return if minutes > 59 || seconds > 59

      offset = (hours * 3600) + (minutes * 60) + seconds
      return offset if text.start_with?("+")

      offset == 0 ? :utc : -offset
    end

    # These two ask a timezone object, and give nil if it lacks the method that they need.

    def self.through_object(nanoseconds, zone)
      seconds = nanoseconds.div(BILLION)
      local = Convert.check_call(zone, :utc_to_local, whole_time(seconds))
      in_object(nanoseconds, wall_seconds(local) - seconds, zone) unless Primitive.undefined?(local)
    end

    def self.from_object_wall(wall, zone)
      seconds = wall.div(BILLION)
      utc = Convert.check_call(zone, :local_to_utc, whole_time(seconds))
      return if Primitive.undefined?(utc)

      offset = seconds - (Primitive.kind_of?(utc, Time) ? utc.__moment.seconds : wall_seconds(utc))
      in_object(wall - (offset * BILLION), offset, zone)
    end

    def self.in_object(nanoseconds, offset, zone)
      checked_offset(offset)
      summer = Convert.check_call(zone, :dst?, whole_time(nanoseconds.div(BILLION)))
      Moment.new(nanoseconds, :object, offset, zone, !Primitive.undefined?(summer) && summer ? true : false)
    end

    def self.whole_time(seconds) = Time.__new(Moment.utc(seconds * BILLION))

    def self.wall_seconds(time)
      return time if Primitive.integer?(time)
      return time.__moment.seconds + time.__moment.offset if Primitive.kind_of?(time, Time)
      return Convert.to_int(time.to_i) unless Convert.responds?(time, :year)

      Calendar.seconds(*%i[year mon mday hour min sec].map { |field| Convert.to_int(time.__send__(field)) })
    end

    def self.abbreviation(moment)
      zone = moment.zone
      return zone || "" unless moment.kind == :object

      time = whole_time(moment.seconds)
      [[:abbr, time], [:strftime, "%Z", time], [:name]].each do |call|
        name = Convert.check_call(zone, *call)
        return Convert.to_s(name) unless Primitive.undefined?(name)
      end
      ""
    end
  end
end
