# Objects that were only allocated, copies, and use after `close`.
require "socket"
require "tempfile"
Warning[:experimental] = false

def attempt
  p yield
rescue StandardError => error
  p error.class
end

attempt { IO.allocate.read }
attempt { IO.allocate.dup }
attempt { File.allocate.flock(File::LOCK_EX) }
attempt { Dir.allocate.read }
attempt { Dir.allocate.close }
attempt { File::Stat.allocate.size }
attempt { File::Stat.allocate.dup.size }
attempt { Fiber.allocate.resume }
attempt { Fiber.allocate.alive? }
attempt { Queue.allocate.push(1) }
attempt { Queue.allocate.pop(true) }
attempt { SizedQueue.allocate.push(1, true) }
attempt { ConditionVariable.allocate.signal.class }
attempt { ConditionVariable.allocate.broadcast.class }
attempt { IO::Buffer.allocate.get_string }
attempt { IO::Buffer.allocate.slice(0, 0).size }
attempt { Thread.current.dup }
attempt { Queue.new.dup }

attempt { Fiber.new { 1 }.dup.resume }
attempt { Mutex.new.lock.dup.locked? }
attempt { Monitor.new.tap(&:enter).dup.mon_locked? }
attempt { Dir.new("/").dup.read }
attempt { Dir.new("/").tap(&:close).read }
attempt { File.stat("/").dup.directory? }
attempt { IO::Buffer.new(2).then { |buffer| buffer.dup.set_string("x"); buffer.get_string } }
attempt { IO::Buffer.new(8192).then { |buffer| buffer.slice(0, 1).tap { buffer.free }.get_string } }
attempt { UNIXSocket.pair.then { |one, other| one.dup.close; one.write("x"); other.read(1) } }
attempt { UNIXSocket.pair[0].tap(&:close).recv(1) }
key = Object.new
[ObjectSpace::WeakMap, ObjectSpace::WeakKeyMap].each do |kind|
  attempt { kind.new.tap { it[key] = 1 }.then { |map| map.dup.then { |copy| [copy[key], copy[key] = 2, map[key]] } } }
end

Tempfile.create do |file|
  File.binwrite(file, "\xE9t\xE9\nx")
  File.open(file, "r:iso-8859-1:utf-8") do |io|
    io.ungetc("あb")
    attempt { io.getbyte }
    p io.getc, io.eof?, io.gets, io.gets("Σ")
  end
end

attempt { (+"lent").tap { |text| IO::Buffer.for(text) { it.slice(1, 2).set_string("i") } } }
attempt { (+"lent").tap { |text| IO::Buffer.for(text) { text.upcase! } } }

# What is put back before the start of a file is dropped by a write.
Tempfile.create { |file| file.ungetc("ab"); file.write("c"); file.rewind; p file.read; file.rewind; file.ungetc("d"); file.flush; p file.read }
