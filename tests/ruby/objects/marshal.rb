Point = Struct.new(:x, :y)
Size = Data.define(:width)

class Account
  attr_reader :balance

  def initialize(balance) = @balance = balance
  def ==(other) = balance == other.balance
end

class Packed < Account
  def marshal_dump = balance.to_s
  def marshal_load(text) = @balance = text.to_i
end

shared = +"twice"
values = [
  nil, true, 0, -1, 122, 123, -124, -256, -257, 65_536, 2**30, -2**70, 1.5, 100.0, 1e-5, -0.0, :name, :é, "é", "\xff".b,
  [shared, shared], { a: 1, "b" => [2] }, 1..2, Point.new(1, 2), Size.new(3), Account.new(5), Packed.new(6), String,
  Kernel, Rational(1, 3), Complex(1, 2), KeyError.new("lost")
]
values.each do |value|
  dump = Marshal.dump(value)
  puts "#{dump.inspect} #{Marshal.load(dump) == value}"
end

cycle = []
cycle << cycle
copy = Marshal.load(Marshal.dump(cycle))
p copy[0].equal?(copy), Marshal.load(Marshal.dump([shared]), freeze: true)[0].frozen?

[-> { Marshal.dump(proc {}) }, -> { Marshal.dump(Hash.new { 1 }) }, -> { Marshal.dump([[1]], 1) },
 -> { Marshal.load("\x04\b[\aT") }, -> { Marshal.load("\x04\bo:\tNope\x00") }, -> { Marshal.load("\x04\b@\x06") },
 -> { Marshal.load("\x04\b\"\x04\xff\xff\xff\x7f") }].each do |attempt|
  attempt.call
rescue TypeError, ArgumentError => e
  puts "#{e.class}: #{e.message}"
end
