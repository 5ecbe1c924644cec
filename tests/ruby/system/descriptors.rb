# What `select` says of odd descriptors, and what children inherit.
require "io/nonblock"
require "socket"

reader, writer = IO.pipe
writer.close
started = Process.clock_gettime(Process::CLOCK_MONOTONIC)
p IO.select(nil, nil, [reader], 0.03)
p Process.clock_gettime(Process::CLOCK_MONOTONIC) - started >= 0.03
p IO.select([reader], nil, [reader], 1).map(&:size)
reader, writer = IO.pipe
reader.close
p IO.select(nil, [writer], [writer], 1).map(&:size)

reader, writer = IO.pipe
pid = fork { $stdout.reopen(writer); exec "seq", "200000" }
writer.close
sleep 0.05
p reader.read.lines.size, Process.wait2(pid)[1].success?
reader, writer = IO.pipe
$stdin.reopen(reader)
pid = spawn("cat")
sleep 0.05
writer.puts "late"
writer.close
p Process.wait2(pid)[1].success?

# Every signal that Ruby does not reserve is the program's own, and a child finds none blocked.
count = 0
busy = Thread.new { loop { Thread.pass } }
(34..64).each { |number| trap(number) { count += 1 } }
100_000.times { it.to_s }
(34..64).each { |number| trap(number, "SYSTEM_DEFAULT") }
100_000.times { it.to_s }
p count
puts `grep SigBlk /proc/self/status`
busy.kill.join

sockets = Array.new(15) { UNIXSocket.pair }.flatten
reader, writer = IO.pipe
Process.setrlimit(:NOFILE, 64)
p IO.select(sockets, sockets, sockets, 1).map(&:size)
threads = Array.new(80) { Thread.new { reader.read(1) } }
Thread.pass until threads.all?(&:stop?)
writer.write("x" * 80)
p threads.map(&:value).join.size
Process.setrlimit(:NOFILE, 16)
sockets[0].write("x")
p IO.select(sockets, nil, nil, 1).map(&:size)
