# What an `each` of the program's own, and the blocks given to Enumerable, can see of one another.
class Logbook
  include Enumerable
  attr_reader :seen

  def each
    @seen = []
    "own" =~ /own/
    ["GET /a 200", "noise", "GET /b 404"].each { |line| @seen << yield(line) << $~[0] }
    :done
  end
end

log = Logbook.new
code = / (\d{3})$/
p log.grep(code) { $1.to_i }, log.seen, log.grep_v(code) { $~ }
p log.lazy.grep(code) { $1.to_i }.to_a, log.lazy.grep(code).map { $1 }.to_a, log.seen
p [log.any?(code), $1], [log.all?(code), $~], [log.none?(/(noi)se/), $1], [log.one?(/(b)/), $1], log.seen
p [log.slice_before(code).to_a, $1], [log.slice_after(/(noise)/).map { $1 }], log.seen
"kept" =~ /kept/
p log.grep(code), $~[0]

# What `yield` gives back.
{each_slice: [2], each_cons: [2], count: [], find_index: [], take_while: [], filter_map: [], flat_map: [], uniq: []}
  .each { |name, arguments| log.send(name, *arguments) { name != :find_index } and nil; p [name, log.seen] }
p log.lazy.map(&:size).each { :ignored }, log.seen
p (1..3).lazy.map { it }.each_with_index {}

# A `yield` of no value.
class Ticks
  include Enumerable
  def each = 2.times { yield }
end
%i[select reject find group_by partition min_by sort_by each_entry drop_while].each do |name|
  seen = []
  p [name, Ticks.new.send(name) { |*values| seen.push(values).size }.then { Ticks === it || it }, seen]
end
p Ticks.new.grep(nil) { |value = :none| value }

# A `size` that is not the number of items.
class Grid
  include Enumerable
  def size = 2
  def each(&block) = (1..4).each(&block)
end
p Grid.new.each_slice(3).to_a, Grid.new.each_cons(3).to_a, Grid.new.each_cons(2).to_a

# `map` shows `each` the arity of its block.
class Curious
  include Enumerable
  def each(&block) = yield(block.arity)
end
p Curious.new.map { |a| a }, Curious.new.collect { |a, _b| a }, Curious.new.map(&:itself), Curious.new.select { |_a| true }

# Keywords pass through a yielder.
events = Enumerator.new { |y| y.yield("save", level: 2); y.yield(level: 3); y.yield({level: 4}) }
events.each { |name = "none", level: 0| p [name, level] }
Enumerator.new { |y| events.each(&y) }.each { |*values, **keywords| p [values, keywords] }
p events.to_a

# A lambda that takes a key and a value.
class Settings
  include Enumerable
  def each(&block) = {a: 1, b: 2}.each(&block)
end
def label(key, value) = "#{key}=#{value}"
p Settings.new.map(&method(:label)), {a: 1}.each.map(&->(key, value) { [value, key] }), {a: 1}.map(&method(:label))
p Struct.new(:a).new(1).each_pair.map(&method(:label))
p(({a: 1}.each(&method(:label)) rescue $!.class))

# An Enumerator calls the name that made it.
class SortedHash < Hash
  def each(&block) = each_pair.sort.each(&block)
  def size = 7
end
p SortedHash[b: 1, a: 2].map { |key, _value| key }, SortedHash[b: 1].map.size
p({a: 1, b: 2}.find_all.with_index { |_pair, index| index > 0 })
p [1].collect, [1].filter!, [1].detect, [1].find_index, (1..2).collect_concat, [1].each.each_with_object(0)
p (1..2).lazy.collect {}.find_all {}
p [[Array, :collect, :map], [Hash, :each_pair, :each], [Enumerable, :find_all, :select]]
  .map { |mod, *names| names.map { mod.instance_method(it) }.uniq.size }
