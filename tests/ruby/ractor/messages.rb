Warning[:experimental] = false

def attempt
  p yield
rescue StandardError => error
  puts "#{error.class}: #{error.message.gsub(/0x\h+( \S+rb:\d+)?/, "0x")}"
end

p Ractor.current, Ractor.main?, Ractor.count, Ractor.current.default_port
adder = Ractor.new(1, name: "adder") { |base| [base + receive + Ractor.recv, name, Ractor.main?, Thread.new { Ractor.current }.value == self, Thread.main == Thread.current, Thread.list.size] }
p Ractor.count
p (adder << 2).send(3).value, adder.join.value
puts adder.inspect.sub(/\S+rb/, "")
attempt { adder << 1 }
attempt { Ractor.new(adder) { it.value rescue $! }.value }

port = Ractor::Port.new
Ractor.new(port) { |out| 3.times { out << it } }.join
p Array.new(2) { port.receive }
attempt { Ractor.new(port) { it.receive rescue $! }.value }
attempt { Ractor.new(port) { it.close rescue $! }.value }
attempt { port.close.class }
attempt { port.closed? }
attempt { port << 1 }
attempt { port.receive }
attempt { port.receive }

first, second = Ractor::Port.new, Ractor::Port.new
Ractor.new(second) { it << :late }
p Ractor.select(first, second).then { |from, message| [from == second, message] }
worker = Ractor.new { :done }
p Ractor.select(first, worker).then { |from, message| [from == worker, message] }
attempt { Ractor.select }
attempt { Ractor.select(1) }

failing = Ractor.new { Thread.current.report_on_exception = false; receive; raise IOError, "inner" }
p failing.monitor(first)
failing << 1
p first.receive, worker.monitor(first), first.receive
begin
  failing.value
rescue Ractor::RemoteError => error
  p error.message, error.cause, error.ractor == failing
end
attempt { Ractor.new { close; receive rescue $! }.value }
attempt { worker.close }

Pair = Struct.new(:a, :b)
Point = Data.define(:x)
def echo(message, **) = Ractor.new { receive }.send(message, **).value
text = +"text"
shared = "shared".freeze
message = [text, text, shared, { [1] => text }, Pair.new(text), Point.new(text), Set[2], text.."z", [text].freeze, Time.at(0).utc]
copy = echo(message)
p copy, copy == message, copy[0].equal?(text), copy[0].equal?(copy[1]), copy[2].equal?(shared), copy[5].x.equal?(copy[0]), copy[8].frozen?
attempt { echo(proc {}) }
attempt { echo(Thread.current) }
attempt { echo(Queue.new) }
attempt { echo(RuntimeError.new("sent")) }

object = Object.new.tap { it.instance_variable_set(:@a, 1) }
list = [text, shared, object, { a: 1 }]
p echo(list, move: true).values_at(0, 1, 3), shared
attempt { list.size }
attempt { text + "a" }
attempt { object.inspect }
p Ractor::MovedObject === list

Ractor[:key] = 1
p Ractor["key"], Ractor.current[:key], Ractor.new { Ractor[:key] }.value
p Ractor.store_if_absent(:key) { 2 }, Ractor.store_if_absent(:other) { |absent| [absent] }
attempt { worker[:key] }
attempt { worker[:key] = 1 }
Fiber[:inherited] = []
p Ractor.new { Fiber[:inherited] }.value
p Ractor.new { require "abbrev"; Ractor.new { receive }.send(4).value }.value
