# autoload: Internal::Intervals
module Internal
  # Timeouts. A deadline is a reading of `steady_clock`, or nil for never.
  module Intervals
    BILLION = 1_000_000_000
    LONGEST = 100 * 365 * 86_400 * BILLION

    def self.deadline(duration) = duration.nil? ? nil : Primitive.steady_clock + nanoseconds(duration)

    def self.seconds_since(start) = (Primitive.steady_clock - start + (BILLION / 2)) / BILLION

    def self.nanoseconds(duration)
      count =
        if Primitive.integer?(duration) then Convert.to_long(duration) * BILLION
        elsif Primitive.float?(duration) then from_float(duration)
        else from_numeric(duration)
        end
      raise ArgumentError, "time interval must not be negative" if count < 0

      count < LONGEST ? count : LONGEST
    end

    def self.from_float(seconds)
      return -1 if seconds < 0
      raise RangeError, "#{Format.render("%f", [seconds])} out of Time range" unless seconds < 2.0**63

      (seconds * BILLION).round
    end

    def self.from_numeric(duration)
      parts = Convert.check_call(duration, :divmod, 1)
      parts = Primitive.undefined?(parts) ? nil : Convert.try_ary(parts)
      raise TypeError, "can't convert #{Convert.class_name(duration)} into time interval" unless parts

      (Convert.to_long(parts[0]) * BILLION) + Convert.to_long(parts[1] * BILLION)
    end
  end
end
