# One case for each argument. test_resources.py sets the scene.
def spin(number) = loop { number = (number * 3 + 1) & 0xffff }
def recurse(depth) = depth < 2 ? depth : recurse(depth - 1) + recurse(depth - 2)
def descend(depth) = depth == 0 ? 0 : 1 + descend(depth - 1)

def interrupted
  puts "before"
  trap(:INT, "DEFAULT")
  spawn("sleep 0.05; kill -INT #{Process.pid}")
  yield
end

case ARGV.first
when "print" then 1_000_000.times { puts it }
when "loop" then interrupted { spin(1) }
when "recursion" then interrupted { recurse(100) }
when "fibers"
  fibers = []
  begin
    200_000.times { fibers << Fiber.new { Fiber.yield }.tap(&:resume) }
  rescue FiberError
    fibers.pop(100).each(&:resume)
  end
  p Fiber.new { eval("1 + 1") }.resume
when "recursion after fibers"
  fibers = []
  begin
    loop { fibers << Fiber.new { Fiber.yield }.tap(&:resume) }
  rescue FiberError
    p descend(9000)
  end
  begin
    descend(-1)
  rescue SystemStackError => error
    p error.class
  end
when "core" then interrupted { (1..20_000).map(&:to_s).then { |names| loop { names.sort } } }
when "copy"
  puts "before"
  text = "x" * 100_000_000
  p Array.new(4) { text.reverse }.size
end
