def failure
  yield
rescue StandardError, SystemStackError => error
  puts "#{error.class}: #{error.message}"
end

fiber = Fiber.new { |first, second, scale: 1| Fiber.yield(Fiber.yield(first * scale, second)) }
p fiber.resume(1, 2, scale: 10), fiber.resume(:a), fiber.resume(3, 4), fiber.alive?
failure { fiber.resume }
failure { Fiber.yield }
failure { Fiber.new { break }.resume }
failure { Fiber.new { raise "inside" }.resume }

def recurse = recurse + 1
failure { Fiber.new { recurse }.resume }
def depth(count) = count == 0 ? 0 : depth(count - 1) + 1
p Fiber.new { depth(1200) }.resume

guarded = Fiber.new do
  Fiber.yield
rescue ArgumentError => error
  Fiber.yield error.message
ensure
  puts "ensured"
end
guarded.resume
p guarded.raise(ArgumentError, "from outside"), guarded.kill.alive?

root = Fiber.current
other = Fiber.new { |value| root.transfer(value + 1) + 1 }
p other.transfer(1), other.transfer(10)

Fiber[:key] = 1
p Fiber.new { Fiber[:key] += 1 }.resume, Fiber[:key]

# What only a suspended stack refers to survives, and dropped fibers give their stacks back.
keepers = Array.new(50) { |index| Fiber.new { "kept #{index}" + Fiber.yield }.tap(&:resume) }
2000.times { Fiber.new { Fiber.yield }.resume }
GC.start
p keepers.map { |keeper| keeper.resume("!") }.last(2)
