# Operators on values that are only partly predicted, and products that are reduced or masked at once.
def operate(a, b) = [a + b, a - b, a * b, a < b, a >= b, a == b, (a / b rescue :error), (a % b rescue :error)]
def bits(a) = [a & 255, a | 1, a ^ -1, a >> 3, a << 40]
def generate(seed) = (seed * 6_364_136_223_846_793 + 1_442_695_040_888_963) % 2_305_843_009_213_693_951
def mix(value) = ((value << 21) ^ (value * 2_654_435_761) - 9) & 0xfff_ffff_ffff_ffff

values = Marshal.load(Marshal.dump([0, -7, 2**62 - 1, -(2**62), 2**64, -(2**70), 2.5, -0.0, Float::NAN]))
100.times { |i| operate(i, i + 1) && bits(i) }
values.product(values) { |a, b| p operate(a, b) }
p operate(values[1], 3r)
values.grep(Integer) { |a| p bits(a) }

[1, -5, 2**61].each do |start|
  p 50.times.inject(start) { |seed, _| generate(seed) }, 50.times.inject(start) { |value, _| mix(value) }
end
