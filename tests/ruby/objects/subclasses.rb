base = Class.new
first, second = Class.new(base), Class.new(base)
grandchild = Class.new(first)
base.new.singleton_class
names = { first => :first, second => :second, grandchild => :grandchild }
p base.subclasses.map(&names), first.subclasses.map(&names), second.subclasses, base.singleton_class.subclasses

# Those that die leave the list, from its ends and from its middle, and the rest stay in order.
kept = []
300.times { |index| Class.new(base).then { kept << it if index % 50 == 25 } }
3.times { GC.start }
later = Class.new(base)
wanted = [later, *kept.reverse, second, first]
p base.subclasses & wanted == wanted, base.subclasses.size < 100

copy = first.dup
p base.subclasses.first == copy, copy.subclasses
p Class.allocate.tap { it.send(:initialize, second) } == second.subclasses.first
p Numeric.subclasses.map(&:name).sort, Object.subclasses.filter_map(&:name).grep(/Internal|Hidden/)
