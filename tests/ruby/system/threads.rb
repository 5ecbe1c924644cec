Thread.report_on_exception = false

queue = SizedQueue.new(2)
consumer = Thread.new { Enumerator.produce { queue.pop }.take_while(&:itself) }
5.times { |number| queue << number }
queue.close
p consumer.value

mutex = Mutex.new
total = 0
Array.new(4) do
  Thread.new { 50.times { mutex.synchronize { total = total.tap { Thread.pass } + 1 } } }
end.each(&:join)
p total

condition = ConditionVariable.new
ready = false
waiter = Thread.new do
  mutex.synchronize { condition.wait(mutex) until ready }
  :woken
end
Thread.pass until waiter.stop?
mutex.synchronize do
  ready = true
  condition.signal
end
p waiter.value

begin
  Thread.new { raise IOError, "in a thread" }.join
rescue IOError => error
  p error
end

sleeper = Thread.new do
  sleep
ensure
  puts "killed"
end
Thread.pass until sleeper.stop?
p sleeper.status, sleeper.kill.join.status

# A thread that never waits is still preempted.
done = false
spinner = Thread.new { nil until done }
sleep 0.001
done = true
p spinner.join.alive?

# More than a pipe holds, so each side has to wait for the other.
IO.pipe do |reader, writer|
  reading = Thread.new { reader.read.size }
  writer.write("x" * 300_000)
  writer.close
  p reading.value
end

Thread.handle_interrupt(RuntimeError => :never) do
  Thread.current.raise "held back"
  p Thread.pending_interrupt?
end rescue p $!

begin
  Queue.new.pop
rescue Exception => error
  puts error.class, error.message.lines.first
end

# Each thread has its own last match, though their blocks share one scope.
"outer" =~ /out/
p(Array.new(2) { |index| Thread.new { ("n#{index}" =~ /\d/) && Thread.pass || $& } }.map(&:value), $&)
