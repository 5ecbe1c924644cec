# A search for a key is shared between operations only while neither the Hash nor the key changes.
def count(counts, keys) = keys.each { |key| counts[key] += 1 } && counts
def group(keys) = keys.each_with_object({}) { |key, groups| (groups[key] ||= []) << 1 }.transform_values(&:size)

class Loud
  def hash = (print(".") || 1)
  def eql?(other) = other.is_a?(Loud)
  def inspect = "loud"
end

words = Array.new(60) { "w#{it % 13}" }
counts = count(Hash.new(0), words)
p counts, counts.keys.all?(&:frozen?), words.none?(&:frozen?), words.all? { counts.key?(it) }, group(words)
p count(Hash.new(0).compare_by_identity, words).then { [it.size, it.keys.first.equal?(words.first)] }
mixed = [1, 1.0, 0.0, -0.0, 2**70, 2**70, :a, nil, [1, "a"], [1, "a"], "é", "é".b, *-5..5] * 3
p count(Hash.new(0), mixed).then { |all| [all, mixed.all? { all.key?(it) }] }
p count(Hash.new { |hash, key| hash["#{key}!"] = 5 }, %w[a b a c d e f g]), count(Hash.new(0), [*1..12, Loud.new, Loud.new]).size

def changing_key(counts) = 12.times { |n| key = [n]; counts[key] = counts[key] + key.push(0).size } && counts
def changing_text(counts) = 12.times { |n| key = +"k#{n % 3}"; counts[key] = counts[key] + (key << "x").size } && counts
def changing_hash(counts) = 40.times { |n| key = n % 11; counts[key] = counts[key] + (counts.shift&.last || 1) + (counts[n + 50] = 1) } && counts
def while_iterating(counts) = counts.each_key { |key| counts[key] += 1; other = key + 9; counts[other] += 1 if key == 11 }
p changing_key(Hash.new(0)), changing_text(Hash.new(0)), changing_hash(Hash.new(0))
[-> { while_iterating(count(Hash.new(0), [*1..12])) }, -> { count(Hash.new(0).freeze, [1]) }].each do |attempt|
  attempt.call
rescue => e
  p e.class
end

# Short literals hold their entries until they grow, and old lists get new items.
records = Array.new(300) { |n| { id: n, name: "n#{n}", tags: Array.new(20) { "t#{it}" } } }
20.times { |round| records.each { it[:tags] << "r#{round}"; it[:name] += "x"; it[:"k#{round}"] = [round] if it[:id].even? } }
p records.sum { it[:tags].join.size + it[:name].size + it.size }, records[2].values.last(2)
p((-9..9).map { [it / 4, it % 4, it / 1, it % 1] })
