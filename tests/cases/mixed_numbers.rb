# Operators whose operands are sometimes Integers and sometimes Floats.
NUMBERS = [0, 1, -3, 7, 2**53, 2**53 + 1, 2**62 - 1, -2**62, 0.0, -0.0, 2.5, 9007199254740992.0, 1e-300, 1e300,
           Float::INFINITY, Float::NAN].freeze
FLOATS = [0.0, -1.5, 9007199254740992.0, 1e-300, Float::NAN].freeze

def both(a, b) = [a + b, a - b, a * b, b == 0 ? nil : a / b, a < b, a <= b, a > b, a >= b]
def with_float(a, b) = [a + b, a - b, a * b, a / b, a < b, a <= b, a > b, a >= b]

NUMBERS.each do |a|
  puts NUMBERS.map { |b| both(a, b) }.inspect.sum
  puts FLOATS.map { |b| with_float(a, b) }.inspect
  puts NUMBERS.map { |b| a <=> b }.inspect
end
