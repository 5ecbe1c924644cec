# `raise` has a quick way for plain exceptions. Each hook must still be heard, also when it is defined late.

def caught
  yield
rescue Exception => e
  [e.class, e.message, e.message.frozen?, e.cause&.message, e.backtrace&.first(3)&.map { it[/in .*|^made.*/] }]
end

def survey(label, klass)
  puts "-- #{label}"
  2.times do
    p [caught { raise klass }, caught { raise klass, "text" }, caught { fail klass.new("made") }].uniq
    p(caught { Integer("x") rescue raise klass, "inner".freeze })
  end
end

class Plain < StandardError; end
survey "plain", Plain
class Plain
  def initialize(message = "default") = super("#{message} from #{caller_locations(1, 1)[0].label[/exception|block/]}")
end
survey "initialize", Plain
class Plain
  def set_backtrace(lines) = super(["made by set_backtrace"])
end
survey "set_backtrace", Plain

class Late < StandardError; end
survey "late", Late
class Late
  def backtrace = ["made by backtrace"]
end
survey "backtrace", Late
class Late
  def exception(*) = ArgumentError.new("stand-in")
end
survey "exception", Late
def Late.exception(*) = KeyError.new("from the class")
survey "class's exception", Late

class Broken < StandardError
  def initialize(*) = raise("from initialize")
end
p(caught { raise Broken }, caught { raise Broken, 1 })

puts "-- other arguments"
p(caught { raise "text" }, [[String], [Comparable], [Object.new], [1], %w[a b]].map { |given| caught { raise(*given) }.first(2) })
p(caught { raise RuntimeError, nil }, caught { raise RuntimeError.new("a"), "b" }, caught { raise RuntimeError.new("a").freeze })
p(caught { raise KeyError, "a", ["made here"] }, caught { raise "a", cause: KeyError.new("b") })

puts "-- raised again"
def first_raise = raise("once")
error = (first_raise rescue $!)
p(caught { raise error }, caught { begin; first_raise; rescue => e; raise e; end })
error.set_backtrace(nil)
p(caught { raise error })

puts "-- rescue"
matcher = Class.new(StandardError)
test = -> { begin; raise "x"; rescue matcher then :matched; rescue then :passed; end }
p test.(), test.()
def matcher.===(_) = true
p test.()

puts "-- the core's messages can be changed"
p(caught { [].first(-1) rescue ($!.message << "!"; raise) }[1], caught { [].first(-1) }[1])
