require "timeout"
require "waiting"
require "hot"

def show
  p yield
rescue Exception => error
  p error.class
end

show { [Waiting.fibonacci(15), Hot.tarai(9, 4, 0)] }
show { Timeout.timeout(0.1) { Waiting.forever([]) } }
show { Waiting.bottomless(0) }
show { Fiber.new { Waiting.fibonacci(15) }.resume }

flags = {}
Thread.new { sleep 0.1 and flags[:stop] = true }
show { Waiting.until_told(flags) }

Signal.trap(:INT, "DEFAULT")
Thread.new { sleep 0.1 and Process.kill(:INT, Process.pid) }
show { Waiting.forever([]) }

# What was done before an interrupt stays done.
Progress.instance_methods(false).grep(/by_/).sort.each do |name|
  progress = Progress.new
  Thread.new { sleep 0.001 until progress.steps > 0 and Process.kill(:TERM, Process.pid) }
  show { progress.public_send(name) }
  p progress.steps > 0
end
Thread.new { sleep 0.1 and Process.kill(:TERM, Process.pid) }
show { Progress.new.counted_in_local > 0 }

$stdout.flush
Process.wait(fork { show { Timeout.timeout(0.1) { Waiting.fibonacci(99) } } })
