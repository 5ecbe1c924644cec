# Variables that are predicted always to be Floats are stored bare. Whatever else reaches one must survive there.
class Body
  attr_accessor :x, :name, :speed

  def initialize(x, speed)
    @x = x
    @name = "body"
    @speed = speed
  end

  def move(time) = @x += @speed * time
end

Point = Struct.new(:x, :y)
Extent = Data.define(:width, :height)

def unseen_set(object, name, value) = object.instance_variable_set("@#{name}".dup, value)
def unseen_get(object, name) = object.instance_variable_get("@#{name}".dup)

bodies = Array.new(40) { |index| Body.new(index * 0.5, 1.5) }
100.times { bodies.each { |body| body.move(0.25) } }
p bodies.sum(&:x)

odd_nan = ["fff8000000001234"].pack("H*").unpack1("G")
values = [nil, true, false, :symbol, 7, -7, 2**49, 2**50, -2**50, 2**62 - 1, -2**62, 2**70, 1r / 3, -0.0, 5e-324, 1e300,
          28 * 5e-324, Float::INFINITY, -Float::INFINITY, Float::NAN, odd_nan]
values += Array.new(5) { |index| "text #{index}" }
values.each_with_index { |value, index| unseen_set(bodies[index], :x, value.is_a?(String) ? value.dup : value) }
3.times { GC.start || Array.new(2000) { |index| "garbage #{index}" } }
p bodies.first(values.size).map { |body| body.x }
p [bodies[values.size - 6].x].pack("G").unpack1("H*")
p [bodies[values.size - 7].x].include?(Float::NAN)
p bodies.first(values.size).map { |body| unseen_get(body.dup, :x) }
p(bodies.map { |body| body.move(2.0) rescue $!.class })

# A NaN that native code computes, in an object that it stores to or makes.
made = Array.new(6) { |index| Body.new((index - 3.0) / (index - 3.0), 0.0) }
made.each { |body| body.move(Float::INFINITY) if body.x > 0 && body.equal?(made[1]) }
GC.start
p made.map(&:x), made.map { |body| body.x.nan? }

blank = Body.allocate
3.times { p [blank.x, blank.instance_variables] }
3.times { blank.speed = 2.5 }
3.times { blank.x = 1.0 }
p blank.instance_variables
blank.remove_instance_variable(:@speed)
p blank.speed, blank.instance_variables, blank.instance_variable_defined?(:@speed)

def blank.extra = @x * 2
p blank.extra, blank.clone.extra, Marshal.load(Marshal.dump(bodies.last)).x
frozen = bodies.last.dup.freeze
3.times { frozen.move(1.0) rescue p $!.class }

points = Array.new(50) { |index| Point.new(index % 5 * 0.5, index.even? ? 0.0 : -0.0) }
p points.uniq.size, points.tally.size, points[3].to_a, points[3].to_h, points[0] == points[5], points[0].eql?(points[10])
points[0].send("[]=".dup, 0, "west")
GC.start
p points.first(2), points.map { |point| point.x }.first(3), points[0].hash == points[0].dup.hash
extents = Array.new(20) { |index| Extent.new(index * 1.0, 2.0) }
p extents.sum { |extent| extent.width * extent.height }, extents[2].with(width: 9.5), extents.to_set.include?(Extent.new(3.0, 2.0))
