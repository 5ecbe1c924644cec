p `echo one; echo two`, $?.success?
p system("exit 3"), $?.exitstatus, system("/no/such/program"), $?.exitstatus
system({ "GREETING" => "a b" }, "sh", "-c", 'echo "$GREETING" "$0"', "$HOME; stays text")
p IO.popen(%w[tr a-z A-Z], "r+") { |pipe| pipe.write("shout") && pipe.close_write || pipe.read }
p IO.popen(["sh", "-c", "echo error >&2", { err: %i[child out] }], &:read)

begin
  spawn("true", chdir: "/no/such/directory")
rescue SystemCallError => error
  puts error.message
end

def ending_of(&)
  status = Process.wait2(fork(&)).last
  p [status.exitstatus, status.termsig]
end

ending_of { puts "buffered in the child" }
ending_of { exit 4 }
ending_of { at_exit { exit 5 } }
ending_of { Process.kill(:TERM, Process.pid) && sleep }

# A standard output with no reader ends the process quietly.
ending_of do
  reader, writer = IO.pipe
  reader.close
  IO.for_fd(1, autoclose: false).reopen(writer)
  loop { puts "unread" }
end

trap(:USR1) { |number| puts "trapped #{Signal.signame(number)}" }
Process.kill(:USR1, Process.pid)
p trap(:USR1, "DEFAULT").class

ENV["PYROPE_TEST"] = "set"
p `echo $PYROPE_TEST`, ENV.delete("PYROPE_TEST"), ENV.fetch("PYROPE_TEST", :missing)

command_name = File.read("/proc/self/comm")
Process.setproctitle("a title")
p File.read("/proc/self/cmdline").delete("\0"), File.read("/proc/self/comm") == command_name
