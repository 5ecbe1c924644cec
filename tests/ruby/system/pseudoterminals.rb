require "expect"
require "pty"

PTY.open do |master, slave|
  p master.class, slave.class, slave.tty?, master.path == "masterpty:#{slave.path}"
  master.puts "typed"
  p slave.gets, master.gets
end

reader, writer, pid = PTY.spawn({ "WHO" => "name" }, "sh", "-c", 'printf "$WHO? " > /dev/tty; read answer; echo "<$answer>"; exit 3')
p reader.expect(/(\w+)\? /, 5), PTY.check(pid), reader.expect("never", 0.01)
writer.puts "me"
p reader.expect(/<(.*)>/, 5)
begin
  sleep 0.001 until PTY.check(pid, true)
rescue PTY::ChildExited => error
  p error.status.exitstatus, error.message == "pty - exited: #{pid}"
end

begin
  PTY.spawn("/no/such/program")
rescue SystemCallError => error
  p error.class
end
