# autoload: Internal::LeapSeconds
module Internal
  # Only for when `Primitive.zone_counts_leap_seconds`. Then they count in every Time, whatever its own zone.
  module LeapSeconds
    # In 2106, beyond any that a zone lists.
    FAR_AHEAD = 1 << 32

    def self.count(seconds) = Primitive.leap_seconds_until(Bounds.clamp(seconds, 0, FAR_AHEAD))
    def self.at?(seconds) = Primitive.leap_second?(Bounds.clamp(seconds, 0, FAR_AHEAD))

    # From an instant that was worked out without them. A 60th second follows on from the 59th.
    def self.add(nanoseconds, second)
      seconds = nanoseconds.div(Moment::BILLION) - (second >= 60 ? 1 : 0)
      nanoseconds + count(seconds + count(seconds)) * Moment::BILLION
    end
  end
end
