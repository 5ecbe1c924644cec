# Enumerable over an each that yields one or several values, and over one that a subclass replaced.
def show
  p yield
rescue => e
  puts "#{e.class}: #{e.message}"
end

class Mixed
  include Enumerable

  def each
    yield nil
    yield 1
    yield 2, 3
    yield [4, 5]
    :done
  end
end

class Backwards < Array
  def each(&) = reverse_each(&)
end

[Mixed.new, Mixed.new.lazy, Backwards[1, [2, 3], nil], { a: 1, b: 2 }, (1..3).each_with_index].each do |source|
  %i[map flat_map filter_map select reject find find_index count any? all? none? one? take_while drop_while uniq
     group_by partition each_with_index each_entry reverse_each].each do |name|
    seen = []
    result = source.send(name) { |*values| seen << values and values.size == 1 }
    result = result.to_a if result.is_a?(Enumerator::Lazy) && !result.equal?(source)
    p [name, seen, result.equal?(source) || result]
  end
  show { [source.to_a, source.first(2), source.each_slice(3).to_a, source.each_cons(3).to_a, source.zip(1..).to_a] }
  show { [source.tally, source.compact.to_a, source.include?([2, 3]), source.grep(Array).to_a, source.cycle.first(5)] }
end

numbers = [1, 2, 4, 9, 10, 11, 15].each
show { [numbers.chunk_while { _1 + 1 == _2 }, numbers.slice_before(&:even?), numbers.slice_after(9..10)].map(&:to_a) }
show { numbers.chunk { _1 == 4 ? nil : _1 > 10 ? :_alone : _1.odd? }.to_a }
show { [numbers.inject(:+), numbers.inject(2, "*"), numbers.inject { _1 - _2 }, [].each.inject(:+), numbers.sum(0.5)] }
show { numbers.each_slice(0) }
show { numbers.to_h }
show { numbers.each_with_index { raise "boom" } rescue $!.backtrace_locations.map(&:label).first(4) }
