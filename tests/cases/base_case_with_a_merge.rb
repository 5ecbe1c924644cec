# The test for the base case joins an Integer path and a Float path, and the real call needs its argument after that.
class Countdown
  attr_accessor :floor

  def initialize(floor)
    @floor = floor
    @steps = 0
  end

  def level = @steps % 7

  def descend(level)
    step(level) if @floor <= level
  end

  def step(level)
    @steps += 1
    descend(level - 1)
  end

  def run
    descend(level + 3)
    @steps
  end
end

countdown = Countdown.new(1)
p 2000.times.sum { countdown.run }
countdown.floor = 1.5
p 2000.times.sum { countdown.run }
