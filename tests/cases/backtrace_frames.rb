# Backtraces have CRuby's frames: one for each method that is called by name.
def frames = caller_locations(1).map(&:label).take_while { it != "Object#show" }

def show
  200.times { yield }
  puts $seen.reject { it.include?("<main>") || it.include?("show") || it == "Integer#times" }.join(" < ")
end

class Probe
  def initialize(*) = $seen = frames
  def call = $seen = frames
  def inspect = call.size.to_s
  def ==(other) = call
  def hash = call.size
  def to_s = call && ""
  def each = call
  include Enumerable
end

class Wrapped < Probe
  def self.new = super
end

class Failure < StandardError
  def initialize(*) = $seen = frames
end

module Tools
  module_function

  def inner = $seen = frames
  def outer = inner
end

class User
  include Tools
  def work = inner
end

class Sink
  def write(*) = $seen = frames
end

probe = Probe.new
show { probe.public_send(:call) }
show { probe.send(:call) }
show { probe.method(:call).call }
show { Probe.new }
show { Probe.new {} }
show { Wrapped.new }
show { Array.new(1) { probe.call } }
show { Class.new { probe.call } }
show { raise Failure rescue nil }
show { raise Failure, "text" rescue nil }
show { [[probe]].inspect }
show { { a: [probe] } == { a: [1] } }
show { { [probe] => 1 } }
show { [probe].collect(&:call) }
show { [1].each_with_index.map { probe.call } }
show { (1..2).each_slice(1).to_a { 1 }.each_entry { probe.call } }
show { probe.to_a }
show { probe.each_with_index.to_a }
show { Tools.outer }
show { User.new.work }
show { Kernel.format("%s", probe) }
show { Kernel.loop { break probe.call } }
show { catch { probe.instance_exec { call } } }
show { probe.then { probe.then { probe.call } } }
show { Hash.new { probe.call }[1] }
show { "a".gsub(/a/) { probe.call } }
show { [2, 1].sort_by { probe.call.size } }
show { [2, 1].min_by { probe.call.size } }
show { Mutex.new.synchronize { probe.call } }
show { Set[1].each { probe.call } }
show { { a: 1 }.each_pair { probe.call } }
show { { a: 1 }.map { probe.call } }
show { [1].inject(1) { probe.call } }
show { 1.step(2) { probe.call } }
show { Enumerator.new { probe.call }.first }
show { probe.dup.tap { it.call } }
show do
  $stdout = Sink.new
  puts "text"
ensure
  $stdout = STDOUT
end
p((File.open("/no/such/file") rescue $!.backtrace_locations.map(&:label)))
p((File.read("/no/such/file") rescue $!.backtrace_locations.map(&:label)))
p((1.public_send(:/, 0) rescue $!.backtrace_locations.map(&:label)))
p((([].freeze << 1) rescue $!.backtrace_locations.map(&:label)), (("".freeze << "a") rescue $!.backtrace_locations.map(&:label)))
p((({}.freeze[1] = 2) rescue $!.backtrace_locations.map(&:label)))
p((Absent rescue $!.backtrace_locations.map(&:label)), (absent rescue $!.backtrace_locations.map(&:label)))
