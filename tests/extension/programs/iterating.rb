# Each of the core's iterators that is inlined. A method takes the collection, and a block that sees each item.
module Iterating
  def self.arrays(list)
    [
      list.each { |x| yield x }, list.each_index { |i| yield i }, list.reverse_each { |x| yield x }, list.map { |x| yield x },
      list.select { |x| yield x }, list.reject { |x| yield x }, list.partition { |x| yield x }, list.group_by { |x| yield x },
      list.filter_map { |x| yield x }, list.flat_map { |x| [x, yield(x)] }, list.flat_map { |x| yield x }, list.take_while { |x| yield x }
    ]
  end

  def self.searches(list)
    [
      list.find { |x| yield x }, list.index { |x| yield x }, list.count { |x| yield x }, list.any? { |x| yield x },
      list.all? { |x| yield x }, list.none? { |x| yield x }, list.one? { |x| yield x }, list.inject { |a, x| [a, yield(x)] },
      list.min_by { |x| yield x }, list.max_by { |x| yield x }, list.sort_by { |x| yield x }
    ]
  end

  def self.windows(list, size)
    [list.each_cons(size).map { |part| yield part }, list.each_slice(size).map { |a, b| yield [a, b] }, list.each_cons(size) { |a| break a }]
  end

  def self.ranges(last)
    [(1..last).to_h { |x| yield x }, 1.upto(last).map { |x| yield x }, last.downto(2).count { |x| yield x }, (1...last).map.with_index { |x, i| x * i }]
  end

  def self.hashes(hash)
    [
      hash.each { |key, value| yield key, value }, hash.each_key { |key| yield key }, hash.each_value { |value| yield value },
      hash.map { |key, value| yield key, value }, hash.count { |key, value| yield key, value }, hash.select { |key, value| yield key, value },
      hash.each_with_object([]) { |(key, value), all| all << yield(key, value) }, hash.sort_by { |_, value| -value }
    ]
  end

  def self.steps(list) = list.each_cons(2).map { |a, b| b - a } + list.each_with_index.map { |a, index| a * index }
  def self.counting(last) = [1.upto(last).map { |x| x }, (1..2).collect.inspect]
  def self.pairs(hash) = hash.each { |key, value| yield key, value }
  def self.key_of(hash, wanted) = hash.each_pair { |key, value| return key if value == wanted } && nil
  def self.entry_over(hash, limit) = hash.find { |_, value| value > limit }
end

def show
  p yield
rescue => error
  p [error.class, error.message]
end

[[], [1], [3, 1, 2, 4, 1], [2.5, 1], ["b", "a"], [[1, 2], [0]]].each do |list|
  [->(x) { x }, ->(x) { x != 1 || nil }, ->(x) { x.to_s.size % 2 }].each do |test|
    show { Iterating.arrays(list, &test) }
    show { Iterating.searches(list, &test) }
  end
  [1, 2, 3, 9, 0, 2.5, nil].each { |size| show { Iterating.windows(list, size) { |part| part } } }
end
show { Iterating.searches((1..40).to_a) { |x| x % 3 } }
[->(x) { [x.to_s, x] }, ->(x) { x }, ->(x) { [x] }].product([0, 4]) { |pair, last| show { Iterating.ranges(last, &pair) } }
[2, 2.5, nil].each { |last| show { Iterating.counting(last) } }

[0, 3, 8, 30].each do |size|
  make = -> { (0..size + 1).to_h { |n| ["k#{n}", n] }.tap { |hash| hash.shift && hash.delete("k2") } }
  show { Iterating.hashes(make.call) { |key, value| [key, value] if key != "k1" } }
  show { Iterating.hashes(make.call.freeze) { |key, _| key } }
  [
    ->(hash) { hash[:new] = 1 }, ->(hash) { hash["k3"] &&= -1 }, ->(hash) { hash.delete("k3") }, :clear, :shift, :rehash, :freeze,
    ->(hash) { hash.select! { |_, value| value.odd? } }, ->(hash) { Iterating.pairs(hash) { } }, ->(_) { throw :out }, ->(_) { GC.start }
  ].each do |change|
    hash, seen = make.call, []
    show { catch(:out) { Iterating.pairs(hash) { |*pair| (seen << pair) && change.to_proc.call(hash) } } }
    show { [seen, Iterating.key_of(hash, 3), Iterating.entry_over(hash, 1), hash.store(:after, 0)] }
  end
end

200.times { |n| p Iterating.steps([n, 2, 3]) }
