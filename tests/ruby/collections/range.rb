# Ranges of numbers, strings and objects, with and without ends.
def show
  p yield
rescue => e
  puts "#{e.class}: #{e.message}"
end

[1..4, 1...4, 4..1, 1..3.5, 1.0..2, 1.., ..3, "a".."d", :a...:c, 2**64..2**64 + 1].each do |range|
  p range
  show { [range.first(2), range.min(1)] }
  show { range.last(2) }
  show { range.size }
  show { range.minmax }
  show { range.reverse_each.first(2) }
  show { range.step(2).first(3) }
  show { [range.cover?(3), range === 3.5, range.cover?(2..3), range.overlap?(3..)] }
  show { range.include?("b") }
end
show { [(1.0..2.0).step(0.1).to_a, (1.0...5.6).step(1.0 / 3).size, (1..0).step(-0.5).to_a, (1.0...55.6).step(18.2).to_a] }
show { [(1..10) % 3, ((1..10) % 3).last(2), (1...10).step(3).last, 1.step(by: 2, to: 6).to_a, ("a".."aaa").step("a").to_a] }
show { [(1..100).sum, (1...1).sum, (1..3).sum { _1 * 0.1 }, (1..3).count, (1..).count] }
show { [(0..100).bsearch { _1 >= 37 }, (0..).bsearch { _1 >= 1000 }, (..0).bsearch { _1 >= -9 }, (0.0..4).bsearch { _1 * _1 >= 2 }] }
show { (1..2).step(0) {} }
show { 1.."a" }
show { [5.clamp(1, 3), 0.clamp(1..), "b".between?("a", "c"), (nil..nil).inspect] }
show { 1.clamp(1...3) }
