require "timeout"
require "unwinding"

class Counted < StandardError
  def exception(*) = ($log << :exception) && super
end

def returned(name) = Unwinding.public_send(name, $log, 3) { |i| i == 1 ? (return :returned) : i }

def attempt(name)
  $log = []
  p [name, yield, $log, $!]
rescue => error
  p [name, error.class, error.message, error.cause&.message, $log]
end

%i[plain nested cancelled replaced within_clause deeper inlined returning looping].each do |name|
  attempt(name) { Unwinding.public_send(name, $log, 3) { |i| i } }
  attempt(name) { Unwinding.public_send(name, $log, 3) { |i| i == 1 ? (break :broken) : i } }
  attempt(name) { returned(name) }
  attempt(name) { catch(:out) { Unwinding.public_send(name, $log, 3) { |i| i == 1 ? throw(:out, :thrown) : i } } }
  attempt(name) { Thread.new { Unwinding.public_send(name, $log, 3) { |i| i == 1 ? Thread.exit : i } }.value }
  attempt(name) { Enumerator.new { |out| Unwinding.public_send(name, $log, 3) { |i| out.yield(i) || i } }.then { [_1.next, _1.next] } }
  [IOError, ArgumentError, Counted].each do |kind|
    attempt(name) { Unwinding.public_send(name, $log, 3) { |i| i <= 1 ? raise(kind, "at #{i}") : i } }
  end
end

2.times { p Unwinding.constructing(3) }

[[:endless], *[[:making_blocks, []]] * 3].each do |name, *more|
  attempt(:timeout) { Timeout.timeout(0.02) { Unwinding.public_send(name, $log, *more) } rescue $!.class }
  attempt(:kill) do
    thread = Thread.new { Unwinding.public_send(name, $log, *more) }
    Thread.pass while $log.empty?
    thread.kill.join.status
  end
end
