# Every way of sorting and selecting breaks ties as CRuby does, and a block is asked the same questions.
def digest(list) = list.flatten.inject(7) { |code, number| (code * 31 + number.to_s.sum) % 1_000_003 }

seed = 42
draw = ->(limit) { (seed = (seed * 1_103_515_245 + 12_345) % 2_147_483_648) / 64 % limit }

[0, 1, 2, 3, 7, 16, 17, 40, 129, 700].each do |size|
  rows = Array.new(size) { |index| [draw.call(size / 3 + 1) - size / 6, index] }
  asked = []
  p [
    rows.sort_by(&:first), rows.sort_by { _1[0] * 0.5 }, rows.sort_by { |key, id| id.odd? ? key : key.to_f },
    rows.sort_by { "prefix #{_1[0]}" }, rows.sort_by { _1[0].to_s.to_sym }, rows.sort_by { [_1[0] % 3, _1[0].to_s] },
    rows.sort_by { _1[0] * 2**70 }, rows.sort, rows.map(&:first).sort, rows.map { _1[0] * 2**55 }.sort,
    rows.sort { |a, b| asked << a[1] << b[1] and a[0] <=> b[0] }, asked, rows.sort { |a, b| a[0] > b[0] ? 1 : -1 },
    rows.max_by(3, &:first), rows.min_by(5, &:first), rows.max_by(20) { _1[0].to_s }, rows.min(4) { _1[0] <=> _2[0] },
    rows.max(2) { _1[0] <=> _2[0] }, rows.minmax_by(&:first), rows.minmax { _1[0] <=> _2[0] }, [rows.max_by(&:first)]
  ].map { digest(_1) }
end

p [0.0, -0.0, 1, -1.5, 0, -0.0].sort, ["b", "a\0", "a", "", "abcdefghj", "abcdefghi", "é"].sort
[[1, "a"], [1.0, 0.0 / 0], [[1, 2], [1, "a"]], [nil, 1]].each do |list|
  list.sort
rescue ArgumentError => e
  puts e.message
end

class Integer
  alias plain_order <=>
  def <=>(other) = other.plain_order(self)
end
p [2, 3, 1].sort, [2, 3, 1].max, [2, 3, 1].sort_by { _1 }, [[1], [2]].sort
