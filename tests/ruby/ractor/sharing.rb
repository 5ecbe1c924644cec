require "date"
require "ostruct"
Warning[:experimental] = false

def attempt
  p yield
rescue StandardError => error
  puts "#{error.class}: #{error.message.gsub(/0x\h+( \S+rb:\d+)?/, "0x")}"
end

Point = Data.define(:x)
Pair = Struct.new(:a)
values = [1, 2**80, 1e300, :a, nil, 1r, 1i, String, "a", "a".freeze, ["a"].freeze, [1].freeze, 1..2, "a".."b", /a/, Regexp.new("a")]
values += [Point.new(1), Point.new(+"a"), Pair.new(1), Pair.new(1).freeze, Set[[]].freeze, Set[1].freeze, Hash.new([]).freeze]
values += [Time.at(0), Time.at(0).freeze, Date.new(2000).freeze, Encoding::UTF_8, proc {}.freeze, Ractor.current, Ractor::Port.new, ENV]
puts values.map { Ractor.shareable?(it) ? "y" : "n" }.join

cycle = [{ key: +"text" }, Pair.new([]), Set[1], Object.new.tap { it.instance_variable_set(:@a, []) }]
cycle << cycle
copy = Ractor.make_shareable(cycle, copy: true)
p cycle.frozen?, copy[4].equal?(copy), Ractor.shareable?(copy), copy[2].include?(1)
p Ractor.make_shareable(cycle).equal?(cycle), cycle[0][:key].frozen?, cycle[1].a.frozen?, cycle[3].instance_variable_get(:@a).frozen?

class Stubborn
  def freeze = self
end
class Memoizing
  def freeze = (@late = +"late"; super)
end
attempt { Ractor.make_shareable(Stubborn.new) }
attempt { Ractor.make_shareable(Memoizing.new).instance_variable_get(:@late).frozen? }
attempt { Ractor.shareable?(Ractor.make_shareable(Mutex.new)) }
attempt { Ractor.shareable?(Ractor.make_shareable(Queue.new)) }
attempt { Ractor.shareable?(Ractor.make_shareable(Process.method(:clock_gettime))) }
attempt { Ractor.shareable?(Ractor.make_shareable(binding)) }
attempt { Ractor.shareable?(Ractor.make_shareable(:upcase.to_proc)) }
attempt { Ractor.shareable?(Ractor.make_shareable(RuntimeError.new(+"a"))) }
attempt { Ractor.make_shareable(proc { 1 }) }
attempt { Ractor.make_shareable(Hash.new { 1 }) }
attempt { Ractor.make_shareable(nil.instance_eval { proc { 1 } }).then { [it.call, it.frozen?, Ractor.shareable?(it)] } }

def closures(number, list)
  attempt { Ractor.shareable_proc { [self, [1].map { it + number }] }.then { [it.call, it.lambda?, it.frozen?, Ractor.shareable?(it)] } }
  attempt { Ractor.shareable_lambda(self: 5) { self + number }.then { [it.call, it.lambda?] } }
  attempt { Ractor.shareable_proc { list } }
  attempt { Ractor.make_shareable(nil.instance_eval { proc { list } }) }
  attempt { Ractor.shareable_proc(self: []) { 1 } }
  attempt { Ractor.shareable_proc }
  written = 1
  attempt { Ractor.shareable_proc { written = 2 } }
  attempt { Ractor.new { number } }
  attempt { Ractor.new { [1].each { [number, list] } } }
  attempt { Ractor.new { yield } }
  attempt { Ractor.new }
  attempt { Ractor.new(name: 1) {} }
  snapshots = []
  while snapshots.size < 2
    count = snapshots.size
    snapshots << Ractor.shareable_proc { count }
  end
  p snapshots.map(&:call)
end
closures(3, [])
p OpenStruct.new(a: 1).tap { it.b = 2 }.then { [it.a, it.b] }

def constant(mode, text)
  p Module.new.module_eval("# shareable_constant_value: #{mode}\nX = #{text}\nRactor.shareable?(X)")
rescue Ractor::IsolationError => error
  p error.class
end

constant :literal, "[['a'], {b: 'c'}]"
constant :literal, "Object.new"
constant :literal, "[Object.new]"
constant :experimental_everything, "[Object.new]"
constant :experimental_copy, "[Object.new]"
