# Loops whose predictions fail on every iteration: the fields are changed where the compiler cannot see.

class Meter
  def initialize
    @level = 0
    @step = 1
  end

  def tick = @level += @step

  def run(count)
    turn = 0
    while turn < count
      @level += @step
      turn += 1
    end
    @level
  end
end

def spoiled = Meter.new.tap { |meter| meter.instance_variable_set("@ste#{112.chr}", 0.5) }

p spoiled.run(20_000_000)
meter = spoiled
10_000_000.times { meter.tick }
p meter.tick

total = 2**62
5_000_000.times { |i| total = (total + i) * 2 / 2 }
p total
