# Unrolled loops and merged checks of Float fields leave, at an odd value, with the right things done so far.

class Particle
  attr_accessor :x, :y, :dx, :dy

  def initialize = (@x, @y, @dx, @dy = 1.0, 2.0, 0.5, 0.25)

  def move(time)
    @x += @dx * time
    @y += @dy * time - @x
    @x * @x + @y * @y > 4.0
  end
end

def set(particle, field, odd) = particle.__send__("=#{field.reverse}".reverse, odd)

def window(items, at)
  seen = []
  (-1..1).each { |step| seen << items[at + step] * 2 }
  seen
rescue NoMethodError
  seen << :stopped
end

def extremes(a, b, c) = [[a, b].max, [a, b, c].min, a.clamp([b, c].min, [b, c].max)]

[0.5, 3, 2r, Float::NAN, Float::INFINITY, nil].product(%w[x y dx dy]) do |odd, field|
  particle = Particle.new
  moved = Array.new(30) do |turn|
    set(particle, field, odd) if turn == 27
    particle.move(turn == 28 ? 0.0 : 0.125)
  rescue StandardError => error
    error.class
  end
  p [moved.last(4), particle.x, particle.y]
end

items = Array.new(8) { it * 3 }
items.__send__("=][".reverse, 4, 2**62 - 1)
p Array.new(10) { |at| window(items, at) }
p [1, 2, 2**62, -(2**63)].repeated_permutation(3).sum { |a, b, c| extremes(a, b, c).zip([1, 3, 7]).sum { _1 * _2 } }
