# Results that follow from the steps that CRuby takes, and not from mathematics alone.
def attempt
  yield
rescue StandardError => error
  error.class
end

puts "the last values of a sequence"
p (1...2).step(0.1).last(3), (1...3).step(0.1).last(2), (0r..1r).step(1/2r).last(2), (0..10).step(3).last(2)
p (1..).step(1.0i).take(3), attempt { 1.step(Float::NAN).size }
1r.step { |number| break p(number) }
p (0r..).step.first(3), Float::INFINITY.step(by: 2).first(2), ((nil..6) % 0).first(2)

puts "text that is almost a number"
p ["3/4", "x", "3/0", "1e+", "1e-99999999999999999999"].map { Rational(it, exception: false) }
p attempt { Rational(3, 0, exception: false) }, attempt { Rational("1e99999999999999999999") }
p "1e+".to_c, "5@i".to_c, "-".to_i(1), "-0x".to_f
text = Object.new
def text.to_str = "1.5"
p attempt { Float(text) }, attempt { Rational(text) }

puts "rounding and logarithms"
p 3.round(half: :bad), attempt { Float::NAN.floor(15) }, Math.log(8, 1), Math.log(2**2000, 3)
p Complex(-7, Float::INFINITY)**-2, attempt { 0r**Complex(1, 1) }

puts "format"
p format("%a %.0a %#.0a %012a %.2A", 5e-324, 1.5, 1.0, -0.0, Float::MAX)
p format("%.1s!", "aé".b).encoding, format("%c".b, "aé").encoding

puts "pack"
p attempt { [1].pack("a_") }, attempt { [1].pack("aC><") }, attempt { "".unpack("@") }
p "_\xD8".unpack1("U*")
buffer = String.new("abc", capacity: 100)
pointer = [buffer].pack("p")
p pointer == [buffer << "d"].pack("p"), pointer.unpack("P2")

puts "a day that the month lacks"
time = Time.new(2023, 2, 31, in: "UTC")
p time, time.day, time.yday, time.day, Time.new(2023, 2, 31, in: "+00:00")
ENV["TZ"] = "EST5EDT,M3.2.0,M11.1.0"
p Time.local(2024, 11, 3, 0, 59, 60), Time.local(2024, 3, 10, 2, 59, 60)

puts "a generator with its own bytes"
source = Random.new(5)
generator = Object.new.extend(Random::Formatter)
generator.define_singleton_method(:bytes) { |count| source.bytes(count) }
p [5, 5, 1025, 2**40 + 1, 2**70 + 1, 1.0..2.0].map { generator.rand(it) }, Random.superclass

puts "copies share nothing"
copy = source.dup
p copy.rand == source.rand, Random.allocate.rand.class, attempt { Time.allocate.dup }

puts "redefined operators of the parts"
class Float
  remove_method :*
  def *(_other) = 42.0
end
p Complex(2.0, 0.0) * Complex(1, 2)
Integer.prepend(Module.new { def to_s = "integer" })
p format("%s %d", 1, 1), 1r.to_s
