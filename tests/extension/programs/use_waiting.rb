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

$stdout.flush
Process.wait(fork { show { Timeout.timeout(0.1) { Waiting.fibonacci(99) } } })
