# External iteration, sizes, inspection, and lazy chains that do no more than they must.
def show
  p yield
rescue => e
  puts "#{e.class}: #{e.message}"
end

steps = Enumerator.new(3) do |out|
  p out.yield(1)
  out.yield 2, 3
  out << [4]
  :end
end
show { [steps.size, steps.next, steps.feed(:fed), steps.peek_values, steps.next, steps.next_values] }
show { loop { steps.next } }
show { steps.next }
show { steps.rewind.peek }
show { steps.dup }

list = [1]
cursor = list.each
show { [cursor.next, (list << 2).size, cursor.peek, cursor.next, loop { cursor.next }] }

show { [list.each.with_index(1), list.each_slice(2), 1.to_enum(:step, by: 2), list.each + [3], list.lazy.map {}.take(1)] }
show { [list.cycle, list.cycle(2), list.each_cons(3), list.each_slice(5), list.find, list.to_enum { 7 }].map(&:size) }
show { [list.map.with_index(1) { _1 * _2 }, list.each_with_index.select { _2 == 1 }, list.each.with_object([]).to_a] }
show { [Enumerator.product(1..2, %i[a b]).to_a, (list.each + (3..4)).size, Enumerator.produce(1) { _1 * 2 }.take(4)] }

pulled = []
source = (1..).lazy.map { pulled << _1 and _1 }
show { [source.select(&:odd?).flat_map { [_1, [_1]] }.drop(1).take(3).to_a, pulled] }
show { [source.take(0).to_a, source.zip(5..).with_index.first(2), source.uniq { _1 / 2 }.eager.first(3)] }
show { source.each_slice(2).map(&:sum).take_while { _1 < 12 }.force }
show { source.map }
