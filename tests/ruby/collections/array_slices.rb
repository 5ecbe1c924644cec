# A long slice and its source never see each other's changes, whatever the change.
CHANGES = [
  ->(list) { list[1] = :x }, ->(list) { list[-1] = :x }, ->(list) { list << :x }, ->(list) { list.unshift(:x) },
  ->(list) { list.pop && list.push(:x) }, ->(list) { list.shift && list.unshift(:x) }, ->(list) { list.fill(:x, 5, 2) },
  ->(list) { list.reverse! }, ->(list) { list.rotate!(3) }, ->(list) { list.sort! }, ->(list) { list.map!(&:succ) },
  ->(list) { list.delete_at(3) }, ->(list) { list.delete("7") }, ->(list) { list.insert(9, :x) },
  ->(list) { list[2, 2] = %i[x y] }, ->(list) { list.select! { _1.size > 1 } }, ->(list) { list.clear << :x },
  ->(list) { list.replace([:x]) }, ->(list) { list.concat([:x]) }, ->(list) { list.shift(400).fill(:x) && list << :y },
  ->(list) { list.pop(400).fill(:x) && list << :y }, ->(list) { list.slice!(1, 400).fill(:x) },
  ->(list) { list.pop(list.size - 3) && list.shift(1) }, ->(list) { list.clear.unshift(:x) },
  ->(list) { list.shuffle!(random: Random.new(1)) }
].freeze

def digest(list) = list.each_with_index.sum { |item, index| item.to_s.sum * (index + 1) }

CHANGES.each do |change|
  p([0, 1].map do |side|
    source = Array.new(600, &:to_s)
    lists = [source, source[1..-2], source.drop(2), source.first(500)]
    change.call(lists[side])
    lists.map { digest(_1) }
  end)
end

rest = Array.new(3000, &:to_s)
total = 0
until rest.empty?
  total += rest.first.to_i
  rest = rest[1..]
  GC.start if rest.size % 1000 == 500
end
p total
