# Float fields, reached through accessors, with one short call for each step.
class Planet
  attr_accessor :x, :y, :vx, :vy
  attr_reader :mass

  def initialize(x, y, mass)
    @x, @y, @mass = x, y, mass
    @vx = @vy = 0.0
  end

  def move(dt)
    @x += @vx * dt
    @y += @vy * dt
  end
end

class Galaxy
  SOFTENING = 0.01

  def initialize(planets) = @planets = planets

  def advance(dt)
    @planets.each_with_index do |a, i|
      (i + 1...@planets.size).each do |j|
        b = @planets[j]
        dx = b.x - a.x
        dy = b.y - a.y
        force = dt / Math.sqrt(dx**2 + dy**2 + SOFTENING)**3
        a.vx += dx * b.mass * force
        a.vy += dy * b.mass * force
        b.vx -= dx * a.mass * force
        b.vy -= dy * a.mass * force
      end
    end
    @planets.each { |planet| planet.move(dt) }
  end
end
__END__
planets = Array.new(8) { |i| Planet.new(Math.cos(i) * i, Math.sin(i) * i, 1.0 + i) }
galaxy = Galaxy.new(planets)
30_000.times { galaxy.advance(0.001) }
planets.map(&:x)
