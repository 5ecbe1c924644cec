# Every kind of cached lookup is made warm, and must then notice each kind of change.

def outcome
  yield
rescue NameError, FrozenError => e
  e.message[/private|protected|undefined|super|uninitialized|frozen/]
end

# The same sites see every receiver, twice over, so that the second round finds the shared table filled.
def survey(label, objects)
  rows = Array.new(2) do
    objects.map do |object|
      [outcome { object.name }, outcome { object.name(*[]) }, outcome { object.public_send(:name) },
       outcome { object.send(:name) }, outcome { [object].map(&:name)[0] }, object.respond_to?(:name),
       defined?(object.name) ? true : false].uniq
    end
  end
  puts "#{label}: #{rows.uniq.inspect}"
end

mixin = Module.new
inner = Module.new
base = Class.new { def name = :base }
middle = Class.new(base) { include mixin }
leaves = Array.new(3) { Class.new(middle) }
objects = [base.new, middle.new, *leaves.map(&:new)]
objects.last.singleton_class

survey "start", objects
base.remove_method(:name)
base.define_method(:name) { :again }
survey "redefined", objects
mixin.define_method(:name) { :mixin }
survey "defined in a module", objects
leaves[0].attr_accessor :name
objects[2].name = :attribute
survey "attribute", objects
leaves[1].send(:private, :name)
survey "private in a subclass", objects
mixin.send(:protected, :name)
survey "protected in a module", objects
mixin.remove_method(:name)
survey "removed", objects
inner.define_method(:name) { :inner }
mixin.include(inner)
survey "included late", objects
front = Module.new { def name = [:front, super] }
middle.prepend(front)
survey "prepended", objects
inner.remove_method(:name)
survey "removed behind super", objects
objects.last.define_singleton_method(:name) { :own }
survey "singleton", objects
objects[1].extend(Module.new { def name = [:extended, super] })
survey "extended", objects
base.undef_method(:name)
survey "undefined", objects
base.define_method(:method_missing) { |name, *| name == :name ? :missing : super(name) }
survey "method_missing", objects
base.define_method(:respond_to_missing?) { |name, _| name == :name }
survey "respond_to_missing?", objects

puts "-- ancestors"
marker = Module.new
tests = -> { p(objects.map { |object| [object.is_a?(marker), marker === object].uniq }) }
tests.()
objects.last.extend(marker)
tests.()
inner.include(marker)
tests.()

puts "-- protected"
class Account
  def same?(other) = outcome { other.secret }
  protected def secret = 1
end
class Stranger
  define_method(:same?) { |other| outcome { other.secret } }
  protected def secret = 2
end
p([Account.new, Stranger.new].product([Account.new, Stranger.new] * 2).map { |a, b| a.same?(b) })

puts "-- new"
shape = Class.new
square = Class.new(shape)
make = -> { Array.new(2) { square.new.instance_variables } }
p make.()
shape.class_eval { def initialize(side: 1) = (@side = side) }
p make.(), Array.new(2) { square.new(side: 4).instance_variable_get(:@side) }
square.prepend(Module.new { def initialize = (@front = 1) })
p make.()
square.define_singleton_method(:new) { Object.new }
p make.()

puts "-- attributes"
writable = Class.new { attr_accessor :value }
cells = [writable.new, Class.new(writable) { def initialize = (@before = 0) }.new, writable.new.freeze, writable.new]
2.times { |round| p(cells.map { |cell| outcome { [cell.value = round, cell.value] } }) }
settings = Module.new { def self.read = [@first, @second] }
%i[@second @first].each { |name| settings.instance_variable_set(name, name) && p(settings.read, settings.read) }
settings.remove_instance_variable(:@second)
p settings.read

puts "-- nil? and !"
blank = Class.new(BasicObject).new
odd = Class.new
ask = -> { p([1, nil, odd.new, blank].map { |value| [outcome { value.nil? }, !value] }) }
ask.()
odd.define_method(:nil?) { :odd }
ask.()
odd.define_method(:!) { :not }
ask.()
original = NilClass.instance_method(:nil?)
NilClass.remove_method(:nil?)
answer = nil.nil?
NilClass.define_method(:nil?, original)
p answer, nil.nil?

puts "-- constants"
module Outer
  LIMIT = :outer
  class Base; end
  class Leaf < Base
    def self.read = [LIMIT, outcome { DEPTH }, outcome { self::DEPTH }]
  end
end
DEPTH = :top
p Outer::Leaf.read
Outer::Base.include(Module.new { const_set(:DEPTH, :mixin) })
p Outer::Leaf.read
Outer::Leaf.const_set(:LIMIT, :leaf)
Outer::Leaf.const_set(:DEPTH, :leaf)
p Outer::Leaf.read
Outer::Leaf.private_constant(:DEPTH)
Outer::Leaf.send(:remove_const, :LIMIT)
p Outer::Leaf.read

puts "-- class variables"
class Counter
  @@count = 1
end
class Tally < Counter
  def self.read = [defined?(@@count), outcome { @@count }, defined?(@@other)]
  def self.write(value) = (@@count = value)
end
p Tally.read, Tally.write(2), Tally.read
Tally.include(Module.new { class_variable_set(:@@other, 0) })
p Tally.read
known = -> { [Tally.class_variable_defined?(:@@extra), outcome { Tally.class_variable_get(:@@extra) }] }
p known.()
Counter.class_variable_set(:@@extra, 3)
p known.()
Counter.remove_class_variable(:@@extra)
p known.()
Tally.class_variable_set(:@@extra, 4)
p known.()
Counter.class_variable_set(:@@extra, 5)
p((known.() rescue $!.message))

puts "-- refinements"
class Plain
  def word = :plain
end
class Fancy < Plain
  def word = [:fancy, super]
end
say = ->(object) { object.word }
p [Plain.new, Fancy.new].map(&say)
module Loud
  refine(Plain) { def word = [:loud, super] }
end
p [Plain.new, Fancy.new].map(&say)
module Speaker
  using Loud
  p([Plain.new, Fancy.new, Plain.new].map { |object| object.word })
end

puts "-- collected classes, whose ids are reused"
marks = Array.new(3) { |number| Module.new { define_method(:mark) { [number, super()] } } }
wrong = 600.times.count do |round|
  GC.start(full_mark: round % 100 == 0) if round % 10 == 0
  klass = Class.new { attr_reader :first }
  klass.class_eval(round.even? ? "def initialize = (@first = #{round})" : "def initialize = (@zero = 0; @first = #{round})")
  klass.define_method(:mark) { round }
  object = klass.new.extend(marks[round % 3])
  object.first != round || object.mark != [round % 3, round] || marks.count { |mark| object.is_a?(mark) } != 1
end
p wrong

puts "-- added to Object from the top level, where `def` is private"
everywhere = -> { p(objects.map { |object| [object.respond_to?(:by_block), object.respond_to?(:by_attribute)] }.uniq) }
everywhere.()
Object.define_method(:by_block) { 1 }
Object.attr_reader(:by_attribute)
everywhere.()
