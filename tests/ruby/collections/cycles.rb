# Comparing, hashing and printing end where objects form a cycle.
class Person
  attr_accessor :partner
  def initialize(name) = @name = name
  def hash = [@name, partner].hash
end
a, b = Person.new("a"), Person.new("b")
a.partner, b.partner = b, a
p({a => :found}[a], Set[a, b].size, [a, b, a].uniq.size, a.hash == a.hash)

Node = Struct.new(:next) { def hash = {next: self.next}.hash }
first, second = Node.new, Node.new
first.next, second.next = second, first
p({first => :found}[second])

Link = Struct.new(:to)
Box = Data.define(:to)
wrappers = {
  array: ->(list) { [list] }, hash: ->(list) { {to: list} }, struct: ->(list) { Link.new(list) },
  data: ->(list) { Box.new(list) }, range: ->(list) { list..nil }, set: ->(list) { [Set[1], list] }
}
wrappers.each do |name, wrap|
  one, two = Array.new(2) { [].then { |list| list << wrap.(list) } }
  unrolled = [wrap.(one)]
  p [name, one.hash == two.hash, one.hash == unrolled.hash, one == two, one.eql?(unrolled), one <=> two, one]
end

table = {}
table[table] = :itself
p table.rehash[table]

# An error, or a switch of Fibers, in the middle of a `hash` leaves nothing behind.
failing = Object.new
def failing.hash = (@failed ? 5 : raise(@failed = "once"))
p(([[failing]].hash rescue $!.message), [[failing]].hash == [[failing]].hash, [[failing]].hash == [[failing], 1].hash)
pausing = Object.new
def pausing.hash = (Fiber.yield if Fiber[:pauses]) || 7
fiber = Fiber.new(storage: {pauses: true}) { [pausing].hash }.tap(&:resume)
p [pausing].hash == fiber.resume
