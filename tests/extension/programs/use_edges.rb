require "edges"
require "set"

def show(*arguments)
  result = yield
  puts "#{arguments.inspect} #{result.inspect}"
rescue Exception => error
  puts "#{arguments.inspect} #{error.class} #{error.message.lines.first.chomp.sub(/0x\h+/, "")} #{error.cause.class}"
end

def try(name, *arguments, &block) = show(name, *arguments) { Edges.public_send(name, *arguments, &block) }

integers = [0, 1, -1, 3, -7, 2**31, 2**53 + 1, 2**62 - 1, -2**62, 2**62, -2**70]
floats = [0.0, -0.0, 0.5, 0.49999999999999994, -2.5, 2.0**53, 2.0**62, 1e-300, 1e300, 2.0**-255]
floats += [Float::INFINITY, Float::NAN]
values = [*integers, *floats, 1/2r, nil, "a"]
values.product(values) { |pair| %i[arithmetic division with_floats extremes].each { |name| try(name, *pair) } }
integers.product(integers) { |pair| %i[bits products].each { |name| try(name, *pair) } }
values.each { |value| %i[rounding roots kind unpack].each { |name| try(name, value) } }
%i[same_nan literals counter call_options wrong_arity must_yield missing].each { |name| try(name) }

special = Class.new(Array) { def [](index) = :special }
long = (1..100).to_a
[[1, 2], [1, 2].freeze, long[0, 50], special[1], { 0 => 5 }, +"ab", "é".b, nil].each do |list|
  [0, -1, 5, -5, 0.5, 0..0].each do |index|
    try(:read, list, index)
    try(:write, list.clone, index, 3)
  end
  try(:append, list.clone, 65)
  try(:swap, list.clone, 0, 1)
end
Edges.write(long[0, 50], 0, 7)
p long.first
[[1, [2, 3], 4], [[1], 2], 3.0, :a].each { |value| %i[unpack kind].each { |name| try(name, value) } }
["ab a", "éa€", "a\xffb", "ab".encode("UTF-16LE"), "ab".b, ""].each { |text| try(:letters, text) }

["ab", "12", "é", "\xff".b, "a".encode("UTF-16LE"), "", 7, 1.5, nil, :a].repeated_permutation(2) { try(:texts, *_1) }
["5", "55", "a", 5, nil].each { |letter| try(:digit?, letter) }
[[], [3, 1, 2], [nil, 1], [1.5, 2], [nil], 1..2].each { |list| try(:summary, list) }
%i[a skip stop return delete add].each { |key| try(:pairs, { key => 1, b: [2, 3] }) }
try(:pairs, [[1, 2]])

[[], [1, 2, 3], [nil, [1, 2]], 1..3, 3..1, "a".."c", Set[1, 2], { 1 => 2 }, [1, 2].each].each { try(:enumerate, _1) }
[[], [3, 1, 2], [0.1] * 10, [1, 0.5, 1/3r], [2**62 - 1, 1], [1e308, 1e308], [1.0, Float::NAN], [1, "a"], 1..4,
 [Float::INFINITY, 1.0], [0.1, 0.2, 1i]].each { |items| try(:totals, items) }
[[1, 4], [3, 3], [4, 0], [2, -1], [1.5, 3], [nil, 1]].each { |ends| try(:counting, *ends) }
[[], [1], [1, 2, 3], [[1, 2], 3], 1..3].each { |items| try(:neighbours, items) }
[Set[], Set["a"], Set[1].freeze, Set[].compare_by_identity].each { |set| try(:members, set, +"a") }
Set[1].then { |set| set.each { try(:members, set, 2) } }
p Edges.members(Set[], +"a")[3][0].frozen?
srand(1)
3.times { |seed| p Edges.dice(Random.new(seed)) }
try(:changing, [1, 2, 3])
try(:changing, [5].freeze)
[[[1, nil, :skip, 2], [2]], [Set[1, nil], Set[:skip, 2], 1..2], Set[[1], Set[3]]].each { try(:search, _1, 2) }
[[1].each, (1..).each, nil].each { |source| try(:drain, source) }
[%w[1 2], ["1", "skip", "", "3"], %w[a b c d], ["1", nil]].each { |texts| try(:parse_all, texts) }
[[1, 2], [1, 0], [nil]].each { |list| try(:wrapped, list) }
[].tap { |log| try(:tidy, [1, 0], log) }.then { p _1 }
[[[1, 2], 5, 1], [2, { stop: :here }]].each { |items| try(:matching, items) }
try(:closures, 3)
try(:each_pair_of, [1])
try(:each_pair_of, [1, 2]) { |*all| p all }
show { Edges.each_pair_of(Set[1, 2]) { |x| break x } }
[[1, 2], Set[1, 2]].each { |items| show { Edges.to_enum(:each_pair_of, items).then { [_1.next, _1.next] } } }
show { catch(:out) { Edges.each_pair_of([1]) { throw :out, :thrown } } }
[[1, 2], [1, 4], [5]].each { |items| [items, items.to_set].each { try(:use_pairs, _1) } }
[%i[digit? unpack Integer digit?], ["unpack"], [:nothing], [1]].each { |names| try(:dispatch, names, "5") }
[[{ 1 => 2 }, 1], [{}, 1], [{}, nil], [[5], 0], [[], 3], [nil, 1]].each { |pair| try(:lookup, *pair) }
try(:endless, 0)
Thread.new { try(:endless, 0) }.join
show { Fiber.new { Edges.endless(0) }.resume }
def Edges.const_missing(_) = @misses = (@misses || 0) + 1
Object.const_set(:Later, 1)
try(:missing)
Edges.const_set(:Later, 2)
try(:missing)

Shape = Edges::Shape
shapes = [*Shape.make(2), *Edges::Ring.make(2), Class.new(Shape) { def area = 0.5 }.new(1), Shape.new(2)]
shapes.last.define_singleton_method(:size) { 100 }
shapes << Shape.allocate.tap(&:object_id).tap { _1.size = 8 }
# So many orders of assignment that CRuby gives up on their shapes.
20.times do |i|
  shapes << Shape.allocate
  i.times { shapes.last.instance_variable_set("@x#{i}_#{_1}", 513) }
  shapes.last.size = 513
end
3.times do
  shapes.each { |shape| shape.grow(2) }
  p Shape.total(Shape.resize(shapes))
  GC.compact
end
p shapes.first(4).map { |shape| shape.instance_variables.to_h { [_1, shape.instance_variable_get(_1)] } }
show { Shape.sides([shapes[0], [1, 2], Set[3]]) }
show { shapes[0].larger?(shapes[2]) }
show { shapes[0].secrets rescue $!.class }
show { shapes[0].peek(shapes[2]).class }
show { shapes[0].freeze.grow(1) }
show { shapes[0].grow(1) rescue $!.backtrace_locations.first.lineno }
show { Shape.resize(shapes) }
wide = Struct.new(*("a".."cz").map(&:to_sym), :right, :left).new.tap { _1.left, _1.right = 1, 9 }
show { Shape.spans([Edges::Pair.new(1, 2), wide, Struct.new(:right, :left).new(7, 3)] * 2) }
show { Shape.flip([Edges::Pair.new(1, 2)]) }
show { Shape.flip([Edges::Pair.new(1, 2).freeze]) }

# An old object that is given young ones must be remembered by the collector.
old, list = Shape.new(1), [+"x"] * 50
4.times { GC.start }
50.times { |i| Edges.write(list, i, i.to_s) && old.grow(1) && GC.start(full_mark: false) }
p list.last, old.instance_variable_get(:@log).sum

Shape.total([stopper = Shape.new(1)])
stopper.define_singleton_method(:area) { Shape.define_method(:area) { -1 } && 0 }
$VERBOSE = nil
p Shape.total([Shape.new(3), stopper, Shape.new(3)])
Array.prepend(Module.new { def first = :patched })
Range.prepend(Module.new { def each = yield(:patched) })
try(:read, [1], 0)
try(:search, [1..2], :patched)
Float.define_method(:-) { |_| :patched }
try(:arithmetic, 1.5, 2)
