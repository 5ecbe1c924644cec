# Arrays, Strings and Hashes of every buffer size survive collections, and so do pointers into their middles.
kept = []
total = 0
120.times do |round|
  size = 700 + round * 79
  list = Array.new(size) { |index| index % 50 == 0 ? index.to_s : index }
  (size - 9).times { list.shift } if round.odd?
  20.times { list.unshift(round.to_s) }
  kept[round % 17] = [list, ("ab" * (size * 4))[size..], (0...size / 8).to_h { [_1, "#{round}"] }]
  GC.start(full_mark: round % 20 == 0) if round % 4 == 0
  total += kept.sum { |items, text, table| items[0].to_i + items[-1].to_i + text.count("a") + table[5].to_i }
end
grown = Array.new(2) { [] }
300_000.times { |index| grown[index / 70_000 % 2] << (index % 1000 == 0 ? index.to_s : index) }
GC.start
p grown.map { |items| items.sum(&:to_i) }, total, kept.sum { |items, _, _| items.sum(&:to_i) }
