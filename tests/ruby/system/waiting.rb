# A system call that waits lets other threads run, and can be interrupted.
require "fcntl"
require "io/nonblock"
require "timeout"
require "tmpdir"

def attempt
  p yield
rescue => error
  p error.class
end

def blocking_pipe = IO.pipe.each { it.nonblock = false }

%i[syswrite write].each do |name|
  reader, writer = blocking_pipe
  drain = Thread.new { reader.read.size }
  p writer.send(name, "x" * 1_000_000)
  writer.close
  p drain.value
end
reader, writer = blocking_pipe
attempt { Timeout.timeout(0.01) { reader.sysread(1) } }
attempt { Timeout.timeout(0.01) { writer.write("x" * 1_000_000) } }
stuck = Thread.new { attempt { writer.write("x" * 1_000_000) } }
Thread.pass until stuck.stop?
writer.close
stuck.join

Dir.mktmpdir do |folder|
  File.mkfifo(fifo = "#{folder}/fifo")
  attempt { Timeout.timeout(0.01) { File.open(fifo) } }
  attempt { Timeout.timeout(0.01) { File.open(fifo, "w") } }
  Thread.new { sleep 0.02; File.write(fifo, "direct") }
  p File.read(fifo)
  Thread.new { sleep 0.02; File.write(fifo, "redirected") }
  p IO.popen(["cat", { in: fifo }], &:read)

  file = File.open("#{folder}/lock", "w")
  lock = [Fcntl::F_WRLCK, 0, 0, 0, 0].pack("s!s!x4qqi!x4")
  told, tell = IO.pipe
  heard, hear = IO.pipe
  holder = fork { file.fcntl(Fcntl::F_SETLKW, lock); tell.puts; heard.gets; exit!(3) }
  told.gets
  attempt { Timeout.timeout(0.01) { file.fcntl(Fcntl::F_SETLKW, lock) } }
  attempt { Timeout.timeout(0.01) { Process.wait } }
  Thread.new { sleep 0.01; hear.puts }
  p file.fcntl(Fcntl::F_SETLKW, lock), Process.wait2.then { |pid, status| [pid == holder, status.exitstatus] }
  p file.fsync, file.fdatasync
end

# Only the thread that computes is charged.
def processor_time = Process.clock_gettime(Process::CLOCK_THREAD_CPUTIME_ID)
sleeper = Thread.new { before = processor_time; Thread.stop; processor_time - before }
Thread.pass until sleeper.stop?
start = processor_time
nil while processor_time - start < 0.05
p sleeper.run.value < 0.04
