require "sample"

def attempt
  p yield
rescue StandardError, SystemStackError => error
  puts "#{error.class}: #{error.message}"
end

log = []
attempt { Sample.ensuring(log) { 1 } }
attempt { Sample.ensuring(log) { raise "inside" } }
attempt { catch(:out) { Sample.ensuring(log) { throw :out, :thrown } } }
p log[0, 2], $!

attempt { Sample.rescuing { Integer("x") } }
attempt { Sample.rescuing { break :broken } }

show = ->(state) { puts "state #{state}" }
attempt { Sample.protecting(show) { :done } }
attempt { Sample.protecting(show) { raise IOError, "kept" } }
attempt { Sample.protecting(show) { break :left } }
attempt { catch(:out) { Sample.protecting(show) { throw :out, :thrown } } }
p $!

# Each is left in the middle of a C function, and must still raise to its own caller.
fibers = Array.new(3) { |index| Fiber.new { attempt { Sample.yield_positive { Fiber.yield - index } } } }
fibers.each(&:resume).reverse_each { it.resume(1) }

queues = Array.new(2) { Queue.new }
threads = queues.map { |queue| Thread.new { attempt { Sample.yield_positive { queue.pop } } } }
Thread.pass until queues.all? { it.num_waiting == 1 }
threads.zip(queues, [-7, 7]) { |thread, queue, number| (queue << number) && thread.join }

sleeper = Thread.new { Sample.ensuring(log.clear) { sleep } }
Thread.pass until sleeper.stop?
sleeper.kill.join
p log.size

p Sample.find(1.., 3) { print it, " " }
walker = Sample.find(%w[a b c], "c")
p walker.next, walker.next

begin
  Sample.rescuing { Sample.yield_positive { raise NotImplementedError } }
rescue NotImplementedError => error
  puts error.backtrace_locations.map(&:base_label)
  puts error.backtrace_locations.values_at(1, 3).map(&:label)
end
attempt { Sample.recurse }
endless = [].tap { it << it }
2.times { attempt { Sample.depth(endless) } }
Thread.new { attempt { Sample.ensuring(log) { Sample.depth(endless) } } }.join
p Sample.depth([[[1]]])

name = Struct.new(:to_str).new("name")
arguments = [name, 2]
p Sample.scan(*arguments, size: 1).drop(1), arguments[0].equal?(name)
p Sample.scan("a", 2, 3, 4, 5, colour: :red, size: 1) {}
attempt { Sample.scan("a", size: 1) }
attempt { Sample.scan("a", 2) }
attempt { Sample.scan("a", 2, size: 1, weight: 2) }
attempt { Sample.find(1) }
p %i[freed find scan].map { [Sample.method(it).arity, Sample.method(it).parameters, Sample.method(it).source_location] }

p Sample.even_squares(21)
values = [nil, true, 1, 2**70, 1.5, 1e300, :a, "", [], {}, 1..2, /a/, "a".match("a"), 1r, 1i, $stdin, Time.now, proc {}]
p [*values, name, Object.new, RuntimeError.new, Sample, Class, Sample::Cell.new, Set[], Mutex.new].map { Sample.type_of(it) }
p [0, -1, 2**71 - 1, -2**71, 2**72 + 5, -2**72 - 1].map { Sample.to_words(it) }
