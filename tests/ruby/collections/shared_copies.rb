# A long copy shares its source's items, and no change to one shows in the other.
changes = {
  store: ->(list) { list[3] = :new }, push: ->(list) { list << :new }, pop_push: ->(list) { list.pop; list << :new },
  shift_unshift: ->(list) { list.shift; list.unshift(:new) }, insert: ->(list) { list.insert(5, :new) },
  delete_at: ->(list) { list.delete_at(400) }, delete: ->(list) { list.delete(7) }, fill: ->(list) { list.fill(0, 2, 5) },
  reverse: :reverse!.to_proc, rotate: :rotate!.to_proc, sort: :sort!.to_proc, map: ->(list) { list.map!(&:succ) },
  sort_by: ->(list) { list.sort_by!(&:-@) }, select: ->(list) { list.select!(&:odd?) }, clear: ->(list) { list.clear << 1 },
  shuffle: ->(list) { list.shuffle!(random: Random.new(1)) }, concat: ->(list) { list.concat(list) },
  replace: ->(list) { list.replace([1, 2]) }, splice: ->(list) { list[1, 3] = [:new] }, slice: ->(list) { list.slice!(2, 9) },
  initialize: ->(list) { list.send(:initialize, 5, 0) }
}
fresh = -> { Array.new(600) { it * 7 % 600 } }
changes.each do |name, change|
  expected = fresh.().tap(&change)
  source, other = fresh.(), fresh.()
  copy, other_copy = source.dup, other.clone
  change.(source)
  change.(other_copy)
  p [name, source == expected, copy == fresh.(), other == fresh.(), other_copy == expected]
end

old = []
GC.start
old.replace(Array.new(1000) { "item #{it}" })
20.times { Array.new(10_000) { "garbage #{it}" } }
p old.sum(&:size), old.freeze.dup.push(1).size, old.size
