# Set's algebra, order and checks.
def show
  p yield
rescue => e
  puts "#{e.class}: #{e.message}"
end

set = Set[3, 1, 2]
show { [set | [4], set & Set[2, 3], set - [1], set ^ [2, 5], set <=> Set[1], set < (1..4).to_set, set.disjoint?([9])] }
show { [set.add?(1), set.dup.add?(4), set.dup.delete?(1), set.dup.map! { _1 / 2 }, set.dup.select!(&:positive?)] }
show { [set.classify(&:odd?), Set[1, 2, 4, 5, 7].divide { (_1 - _2).abs == 1 }, Set[set, Set[Set[9]]].flatten] }
show { [set == Set[1, 2, 3], { set => 1 }[Set[1, 2, 3]], set.join("-"), set.sum, set.to_a, Set.new(1..2) { _1 * 2 }] }
show { set.each { set << 4 } }
show { set <= [1] }
show { Set.new(1) }
show { Class.new(Set) { def add(item) = super(item * 2) }.new([1, 2]).to_a }
show { set.dup.freeze << 1 }
show { Set[].then { _1 << _1 } }
show { Set[].compare_by_identity.merge([+"a", +"a"]).size }
