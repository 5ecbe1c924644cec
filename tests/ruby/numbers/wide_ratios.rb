# Integer#fdiv and the conversions of a Rational to a Float agree with CRuby in the last place, whatever the widths.
random = Random.new(1)
[56, 64, 70, 200, 1200, 3000].each do |widest|
  bits = Array.new(1500) do
    x, y = Array.new(2) { (random.rand(1 << random.rand(widest / 3..widest)) + 1) * [1, -1].sample(random:) }
    ratio = Rational(x, y)
    floats = [x.fdiv(y), x.to_f, ratio.to_f, ratio + 0.5, Float(ratio), Math.ldexp(ratio, 1), [0.5, ratio].sum, ratio]
    floats.reject { Float(it).nan? }.pack("G*").unpack("Q>*").sum
  end
  p bits.sum
end
edges = [1, 3, 2**53 - 1, 2**53, 2**53 + 1, 2**62 - 1, 2**62, 2**64 + 1, 2**1023, 2**1024, 3**700].flat_map { [it, -it] }
[0, *edges].each { |x| p edges.map { |y| x.fdiv(y) }.pack("G*").sum(32) }
