# The quick remainder must be as exact as the C library's, also where the quotient rounds up to a whole number.
random = Random.new(3)
pairs = Array.new(3000) do
  divisor = (random.rand - 0.5) * 10.0**random.rand(-320..300)
  multiple = divisor * random.rand(2**random.rand(1..60))
  [[multiple, multiple.prev_float, multiple.next_float, multiple * random.rand].sample(random:), divisor]
end
pairs.select! { |dividend, divisor| dividend.finite? && divisor != 0 }
p pairs.sum { |dividend, divisor| (dividend % divisor).to_s.sum }
p [[-0.0, 2.0], [-4.0, 2.0], [4.0, -2.0], [-1.0, Float::INFINITY], [Float::INFINITY, 2.0], [1.0, Float::NAN]]
  .map { _1 % _2 }
p [2**52 - 1, (2**26 - 1)**2 - 1, (2**31 - 1)**2 - 1].map { Integer.sqrt(it) }
