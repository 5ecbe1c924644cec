# Nearly all of it is hidden from the source: the methods come from `eval`, and the classes from a table.
class Shape
  def initialize(size)
    @size = size
  end
end

{ "Square" => "@size * @size", "Circle" => "@size * @size * SCALE" }.each do |name, formula|
  Object.const_set(name, Class.new(Shape)).class_eval("SCALE = 3.0\ndef area = #{formula}", "(shapes)", 1)
end

shapes = Array.new(50) { |index| Object.const_get(index.even? ? "Square" : "Circle").new(index) }
meter = Object.new
meter.instance_eval("def total(shapes) = shapes.sum { |shape| shape.area }", "(meter)")
p 200.times.sum { meter.total(shapes) }

unless ARGV.empty?
  Circle.send(:remove_const, :SCALE)
  Circle::SCALE = 3r
  Square.define_method(:area) { 2**70 }
  p 200.times.sum { meter.total(shapes) }
end
