module Internal
  # Times.
  module CAPI
    BILLION = 1_000_000_000
    # The offsets that `rb_time_timespec_new` takes for these two zones.
    LOCAL_ZONE = 0x7fff_ffff
    UTC_ZONE = LOCAL_ZONE - 1

    #: (time_t, long) -> VALUE
    def self.rb_time_new(seconds, microseconds) = rb_time_nano_new(seconds, microseconds * 1000)
    def self.rb_time_num_new(seconds, offset) = Time.at(seconds, in: offset)
    def self.rb_time_utc_offset(time) = time.utc_offset

    #: (time_t, long) -> VALUE
    def self.rb_time_nano_new(seconds, nanoseconds)
      carried = seconds + (nanoseconds / BILLION)
      raise RangeError, "out of Time range" if !Primitive.fixnum?(carried) && carried.bit_length > 63

      Time.__new(Moment.new((seconds * BILLION) + nanoseconds))
    end

    def self.time_at(seconds, nanoseconds, offset)
      return rb_time_nano_new(seconds, nanoseconds) if offset == LOCAL_ZONE
      return Time.__new(Moment.utc((seconds * BILLION) + nanoseconds)) if offset == UTC_ZONE
      raise ArgumentError, "utc_offset out of range" unless offset.abs < 86_400

      Time.__at((seconds * BILLION) + nanoseconds, offset)
    end

    def self.time_parts(time) = Primitive.kind_of?(time, Time) ? Moments.to_timespec(time) : seconds_parts(time, "time")

    def self.interval_parts(time)
      parts = seconds_parts(time, "time interval")
      parts[0] < 0 ? raise(ArgumentError, "time interval must not be negative") : parts
    end

    def self.seconds_parts(time, what)
      return [Convert.to_word(time), 0] if Primitive.integer?(time)

      if Primitive.float?(time)
        raise RangeError, "#{Kernel.format("%f", time)} out of Time range" unless time.abs < 2.0**63

        return ((time.floor * BILLION) + ((time - time.floor) * BILLION).round).divmod(BILLION)
      end
      parts = Convert.check_call(time, :divmod, 1)
      parts = Primitive.undefined?(parts) ? nil : Convert.try_ary(parts)
      raise TypeError, "can't convert #{Convert.class_name(time)} into #{what}" unless parts

      [Convert.to_word(parts[0]), Convert.to_word(parts[1] * BILLION)]
    end
  end
end
