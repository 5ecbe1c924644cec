require "io/nonblock"
require_relative "blocking"

def waiting(&) = Thread.new(&).tap { |thread| thread.report_on_exception = false; Thread.pass until thread.stop? }

def callbacks
  p call_back { |has_lock| [has_lock, Thread.current == Thread.main] }
  call_back { raise "from a callback" }
rescue => error
  p error
end

reader, writer = IO.pipe
reader.nonblock = false

puts "alone"
writer << "a"
p plain_read(reader)
callbacks

puts "other threads go on"
thread = waiting { plain_read(reader) }
callbacks
writer << "b"
p thread.value
threads = Array.new(40) { waiting { plain_read(reader) } }
writer << ("c" * 40)
p threads.map(&:value).tally

puts "interrupts"
p waiting { until_unblocked }.wakeup.value
p waiting { plain_read(reader) }.wakeup.value.class
p waiting { until_unblocked }.kill.join.alive?
thread = waiting { begin; plain_read(reader); rescue IOError => error; error; end }
thread.raise(IOError, "stop")
p thread.value
trap("USR1") { puts "trapped" }
main = Thread.current
Thread.new { Thread.pass until main.stop?; Process.kill("USR1", $$) }
until_unblocked

puts "after a fork"
$stdout.flush
Process.wait(fork { p waiting { until_unblocked }.wakeup.value })

puts "descriptors"
p readable?(reader, 0)
thread = waiting { readable?(reader, 600) }
writer << "d"
p thread.value

class Offloader
  %i[block unblock io_wait kernel_sleep fiber_interrupt].each { define_method(it) { |*| } }

  def blocking_operation_wait(work)
    puts "offloaded"
    Fiber.blocking { Thread.new { work.call }.join }
  end
end

Thread.new do
  Fiber.set_scheduler(Offloader.new)
  byte = Fiber.new { offloaded_read(reader) }.resume
  p byte
end.join
