# Interrupts reach loops that only call the core, and yet a core method that calls no user code is atomic.
require "timeout"

def stops(label)
  Timeout.timeout(0.01) { yield }
  puts "#{label} finished"
rescue Timeout::Error
  puts "#{label} stopped"
end

FAR = 10**15
names = (1..20_000).map { (it * 7919 % 20_011).to_s }
lists = Array.new(1_000_000, names)
total = 0
stops(:loop) { loop { names.sort } }
stops(:times) { FAR.times { names.sort } }
stops(:leaf_block) { lists.each { lists.each { total ^= 1 } } }
stops(:endless_range) { (1..).each(&:itself) }
stops(:cycle) { [1].cycle(&:itself) }
stops(:symbol) { lists.each(&:sort) }
stops(:inject) { (1..FAR).inject(:^) }
stops(:enumerator) { [1].cycle.include?(2) }
stops(:lazy) { (1..).lazy.select(&:nil?).first }
stops(:external) { (1..).lazy.select(&:nil?).next }
stops(:step) { 1.step.include?(0) }
stops(:produce) { Enumerator.produce(1, &:succ).include?(0) }
stops(:permutation) { (1..20).to_a.permutation.include?([]) }
stops(:strings) { "a".upto("z" * 12).include?("") }

begin
  spawn("sleep 0.05; kill -TERM #{$$}")
  loop { names.sort }
rescue SignalException => error
  p error
end
Process.waitall

visitors = (1..100_000).to_h { [it, it] }
writer = Thread.new { 3.times { |n| sleep 0.001; visitors[-n - 1] = n } }
(visitors.to_a; visitors.invert; visitors.key(0)) while writer.alive?
p writer.value, visitors.size

log = "wörd, x\n" * 100_000
rotator = Thread.new { sleep 0.001; log.clear }
sizes = []
sizes |= [log.inspect.size] while rotator.alive?
p sizes - [900_002, 2]
