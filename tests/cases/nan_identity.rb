# Collections match a NaN only with itself, also after it has passed through unboxed variables and fields.
def mean(values) = values.sum.to_f / values.size
def same(value) = value
def doubled(value) = value * 2

Pair = Struct.new(:left, :right)
class Cell
  attr_reader :value
  def initialize(value) = @value = value
end

def compare(a, b)
  [[a] == [b], {mean: a} == {mean: b}, Pair.new(a, 1) == Pair.new(b, 1), [a].eql?([b]), [a, b].uniq.size,
   [a, b].tally.size, Set[a, b].size, [a].include?(b), [a].index(b), {a => 1}[b], ([a] - [b]).size, a.equal?(b), a == b]
end

results = Array.new(300) do |round|
  a, b = mean([]), mean([])
  kept = [mean([round]), mean([])].last
  [compare(a, b), compare(kept, kept), compare(kept, same(kept)), compare(kept, doubled(kept)),
   compare(doubled(kept), doubled(kept + 1)), compare(Cell.new(kept).value, kept), compare(Float::NAN, same(Float::NAN)),
   compare(Float::NAN, Float::NAN + 1), compare(a, Float::NAN)]
end
results.uniq.each { |result| result.each { |row| p row } }

nan = Float::NAN
p [nan, nan + 1, -nan].pack("G*").unpack1("H*"), [nan].pack("g").unpack1("H*")
p ["7ff80000000007a2"].pack("H*").unpack("G").pack("G").unpack1("H*")
p 1.0**nan, nan**0, nan**0.0, Math.hypot(Float::INFINITY, nan), Complex(nan, Float::INFINITY).abs, nan.nan?
