require "pty"

# Two threads that keep each other busy do not keep a long idle one from waking.
idle = Array.new(40) { IO.pipe }
woken = []
sleepers = idle.each_with_index.map { |(reader, _), index| Thread.new { woken << [index, reader.read(1)] } }
requests, ask = IO.pipe
answers, reply = IO.pipe
echo = Thread.new { reply.write("x") while requests.read(1) }
exchange = -> { ask.write("x") && answers.read(1) }
200.times { exchange.call }
idle[3][1].write("!")
exchange.call while woken.empty?
p woken
idle.each { it[1].close }
ask.close
[*sleepers, echo].each(&:join)
p woken.size

# A terminal reports its end once for each Ctrl-D.
PTY.open do |master, terminal|
  master.write("partial\4\4next\4\4")
  p terminal.gets, terminal.gets(100)
end
