# Hash's defaults, views and changes during iteration.
def show
  p yield
rescue => e
  puts "#{e.class}: #{e.message}"
end

table = { a: 1, "b" => 2, 3 => nil, "c d": [4], :+ => 5, e?: 6 }
show { table }
show { [table.keys, table.values, table.to_a, table.invert, table.compact, table.flatten(2)] }
show { [table.slice(:a, :z), table.except(:a, 3), table.key(2), table.assoc("b"), table.dig(:"c d", 0)] }
show { table.dig(:a, 0) }
show { table.fetch("z" * 80) }
show { table.select { |key| key.is_a?(Symbol) }.reject { |_, value| value == 5 } }
show { table.transform_values(&:to_s).transform_keys({ a: :z }, &:to_s) }
show { { a: 1, b: 2 }.transform_keys!(&:succ) }
show { { a: 1, b: 2 }.merge({ b: 3 }, { b: 4, c: 5 }) { |_, old, new| old * new } }
show { { a: 1 }.map(&->(key, value) { [value, key] }) }
show { { a: 1 }.each(&->(_key, _value) {}) }
show { [Hash[1, 2], Hash[[[1, 2], [3]]], Hash(nil), { a: 1 }.to_h { [_2, _1] }, %i[a z].map(&table)] }
show { Hash[[1]] }
show { [{ a: 1 } <= { a: 1 }, { a: 1 } < { a: 1 }, { a: 1, b: 2 } == { b: 2, a: 1.0 }, { a: 1 }.eql?({ a: 1.0 })] }
show { { a: 1, b: [2] }.hash == { b: [2], a: 1 }.hash }
show { [{ 0.0 => 1 }[-0.0], { [-0.0] => 1 }[[0.0]], [0.0, -0.0, 0].uniq, [0.0] - [-0.0], { 1e300 => 1 }[10.0**300]] }

squares = Hash.new { |hash, key| hash[key] = key * key }
show { [squares[3], squares.dup[4], squares.merge({})[5], squares.select { true }[6], squares.fetch(7, 0), squares] }
show { Hash.new(0) {} }
show { squares.each { squares[100] } }
show { squares.each { squares.rehash } }
show { squares.each { |key, _| squares.delete(key) } }
show { { a: 1, b: 2 }.tap { |hash| hash.delete_if { hash.clear } } }

key = [1]
stale = { key => 1 }
key << 2
show { stale.rehash[[1, 2]] }
show { {}.compare_by_identity.merge(+"a" => 1).tap { _1[+"a"] = 2 }.select { true }.size }

cycle = {}
cycle[:self] = cycle
show { [cycle, cycle == { self: cycle }, cycle.hash == { self: cycle }.hash] }

Key = Struct.new(:number) { def hash = number % 5 }
[->(n) { n }, ->(n) { "key #{n}" }, ->(n) { Key.new(n) }].each do |key_for|
  churned = {}
  seed = 1
  found = 3000.times.count do |step|
    key = key_for.call((seed = seed * 75 % 65_537) % 90)
    step % 3 == 0 ? churned.delete(key) : churned.key?(key).tap { churned[key] = step }
  end
  p [found, churned.size, churned.values.first(4), churned.keys.all? { churned.key?(_1) }]
end
