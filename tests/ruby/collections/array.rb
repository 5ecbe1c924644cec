# Array's results and errors at the edges of its arguments.
def show
  p yield
rescue => e
  puts "#{e.class}: #{e.message}"
end

list = [1, 2, 3]
[[3, 1], [4, 1], [-4, 1], [1, -1], [1..], [..-2], [3..], [4..], [2..0], [1.9], [(2..0).step(-1)], [(0..).step(2)],
 [(-5..).step(2)], [nil], [2**64]].each { |arguments| show { list[*arguments] } }
show { list.values_at(0, -1, 2..4, 5..6) }
show { list.fetch(-4) }
show { list.fetch_values(0, 7) { _1 * 2 } }
show { list.first(-1) }
show { list.dup.tap { _1[-4] = 0 } }
show { list.dup.tap { _1[5..6] = 0 } }
show { list.dup.insert(-5, 0) }
show { list.dup.fill(-2) { _1 * 10 } }
show { list.dup.fill(0, 4..5) }
show { list.dup.freeze.sort! }
show { [Array.new(2), Array.new(2, 0), Array.new(2) { _1 }, Array.new(list), Array(nil), Array(1..2), Array(a: 1)] }
show { Array.new(-1) }
show { [list * 3, list * ",", list + [4], list - [2], list & [3, 1], list | [0, 1]] }
show { [(1..40).to_a - (2..39).to_a, (1..40).to_a & [7, 7.0, 3], ([1] * 20) | [1.0]] }
show { [[1, [2, [3, [4]]]].flatten, [1, [2, [3]]].flatten(1), list.dup.flatten!, [[1, 2], [3, 4]].transpose] }
show { [list.zip([4], 5..), list.rotate(-1), list.each_slice(2).to_a, list.uniq(&:odd?), [nil, 1].compact] }
show { [list.combination(2).to_a, list.permutation(2).to_a, list.permutation.size, list.product([4, 5], [6])] }
show { [list.repeated_combination(2).to_a, [0, 1].repeated_permutation(2).to_a, [].combination(0).to_a] }
show { [[0.1] * 10, [1, 2.5, 1r / 2], [1e308, 1e308, -1e308].first(1), [3, 1.0 / 0], [2**64, 1]].map(&:sum) }
show { [%w[a b].sum(""), [[1], [2]].sum([]), list.sum { _1 * 0.5 }] }
show { [list.bsearch { _1 >= 2 }, list.bsearch_index { 3 <=> _1 }, list.bsearch { false }] }
show { [[1, [2, nil, [:a]], "b"].join("-"), [].join.encoding, list <=> [1, 2], list <=> [1, 2, "a"]] }
show { list.dup.tap { |copy| copy.select! { |item| item == 3 ? break : item > 1 } } }
show { [list.shuffle(random: Random.new(3)), (1..50).to_a.sample(4, random: Random.new(3))] }
show { [1, 2, 3, 10, 11, 30].map { (1..30).to_a.sample(_1, random: Random.new(_1)) } }
show { [[1, 2, 1, 1.0, 3, 1], %w[a b a], [:a, nil, :a]].map { [_1.count(_1[0]), _1.index(_1[2]), _1.delete(_1[0]), _1] } }
show { [[3, 9, -2, 9, 4], [0.0, -0.0, 2.5, 1.0, 2.5], [1, 2, 3, 4, 4.5]].map(&:minmax) }
show { [([2**62 - 1] * 5).sum, [1, 2, 0.5].sum, [1, 2].inject(4, :+), [].inject(:+), [1, "a"].include?("a")] }
show { [0, 1, 3, 9, 40].map { [[5, -1, 9, 5, 0, 2**40].max(_1), [5, -1, 9, 5, 0].min(_1), [2, 0.5, 1].min(_1)] } }

cycle = [1]
cycle << cycle
twin = [1, cycle]
show { [cycle, cycle == twin, cycle.eql?(twin), cycle.hash == twin.hash, cycle <=> twin] }
show { cycle.flatten }
show { cycle.join }
show { (1..5000).inject([]) { |inner, number| [inner, number] }.flatten.size }
