# Every operator across the edges of fixnums, machine words and two limbs.
def attempt
  yield.inspect
rescue StandardError => error
  "#{error.class}: #{error.message}"
end

NUMBERS = [0, -1, 7, 2**62 - 1, -2**62, 2**62, -2**63, 2**64 - 1, 2**126, -2**127, 3**90].freeze

%i[+ - * / % divmod remainder & | ^ <=> gcd].each do |operator|
  NUMBERS.each { |left| puts NUMBERS.map { |right| attempt { left.send(operator, right) } }.join(" ").sum }
end
NUMBERS.each do |number|
  p [1, 63, 64, 65, 130].flat_map { |count| [number << count, number >> count, number[count]] }.sum
  p [number.bit_length, number.size, number.to_f, number.to_s(36), number.round(-3), number.pow(5, 1_000_003)]
end
p (7**500).digits(1000) == (7**500).to_s.reverse.scan(/.{1,3}/).map { it.reverse.to_i }
puts attempt { 2**(2**40) }, attempt { 1 << 2**70 }, attempt { 0**-1 }, attempt { 1 + nil }
