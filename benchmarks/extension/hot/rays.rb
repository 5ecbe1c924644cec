# Many small objects that live for one expression.
class Vector3
  attr_reader :x, :y, :z

  def initialize(x, y, z)
    @x = x
    @y = y
    @z = z
  end

  def +(other) = Vector3.new(x + other.x, y + other.y, z + other.z)
  def -(other) = Vector3.new(x - other.x, y - other.y, z - other.z)
  def *(factor) = Vector3.new(x * factor, y * factor, z * factor)
  def dot(other) = x * other.x + y * other.y + z * other.z
  def unit = self * (1.0 / Math.sqrt(dot(self)))
end

Sphere = Struct.new(:centre, :radius) do
  def hit(origin, direction)
    offset = origin - centre
    half = offset.dot(direction)
    square = half * half - offset.dot(offset) + radius * radius
    -half - Math.sqrt(square) if square > 0
  end
end

class Camera
  def initialize(spheres) = @spheres = spheres

  def render(size)
    origin, light = Vector3.new(0.0, 0.0, 0.0), Vector3.new(1.0, 1.0, -1.0).unit
    (0...size).map do |row|
      (0...size).map do |column|
        direction = Vector3.new(column.fdiv(size) - 0.5, row.fdiv(size) - 0.5, 1.0).unit
        sphere = @spheres.find { |each| each.hit(origin, direction) }
        next 0 unless sphere

        normal = (origin + direction * sphere.hit(origin, direction) - sphere.centre).unit
        ([normal.dot(light), 0.0].max * 255).to_i
      end
    end
  end
end
__END__
Camera.new(Array.new(6) { |i| Sphere.new(Vector3.new(i - 2.5, i % 2 - 0.5, 6.0), 0.7) }).render(400).sum(&:sum)
