# Finds free appointments in a day, with times as minutes.
class Calendar
  Booking = Struct.new(:starts_at, :ends_at, :room)

  def initialize(bookings, rooms)
    @bookings = bookings
    @rooms = rooms
  end

  def free_slots(length, opens: 480, closes: 1080)
    slots = []
    (opens..closes - length).step(15) do |start|
      room = @rooms.find { |each| free?(each, start, start + length) }
      slots << { start: start, room: room } if room
    end
    slots
  end

  def load_by_hour
    (8..17).to_h { |hour| [hour, @bookings.count { |booking| (booking.starts_at...booking.ends_at).include?(hour * 60) }] }
  end

  def free?(room, from, to)
    @bookings.none? { |booking| booking.room == room && booking.starts_at < to && from < booking.ends_at }
  end
end
__END__
random = Random.new(2)
rooms = %w[Oak Elm Ash]
bookings = Array.new(30) { Calendar::Booking.new(start = random.rand(32..68) * 15, start + random.rand(1..4) * 15, rooms.sample(random:).dup) }
calendar = Calendar.new(bookings, rooms)
1500.times.sum { |n| calendar.free_slots(30 + n % 3 * 15).size + calendar.load_by_hour.values.max }
