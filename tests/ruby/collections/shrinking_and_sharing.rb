# A Hash keeps its order and its keys when deletions make it close its gaps, but never closes them during a loop.
hash = (1..500).to_h { [it, it.to_s] }
(2..498).each { hash.delete(it) }
hash[0] = "new"
p hash, hash[499], hash[250]

hash = (1..500).to_h { [it, it] }
seen = []
hash.each_key do |key|
  seen << key
  (2..495).each { hash.delete(it) } if key == 1
end
p seen, hash.reject! { |key, _| key > 497 }

hash = (1..500).to_h { ["k#{it}", it] }.compare_by_identity
keys = hash.keys
p hash.select! { |_, value| value % 200 == 1 }.values, hash[keys[200]], hash["k201"], hash.compare_by_identity?

set = Set.new(1..500)
p set.subtract(2..498), set.dup.then { it.subtract(it) }

# Slices start to share their source after a while. Neither side sees the other's writes, before or after that.
source = (0...4000).to_a
slices = Array.new(40) { |index| source[index, 300].tap { source[index + 1] = -index if index % 17 == 16 } }
slices[20][0] = :changed
slices[39] << :longer
GC.start
p slices.map { it.first(2) }, source.first(42), source[339], slices.map(&:size).tally
