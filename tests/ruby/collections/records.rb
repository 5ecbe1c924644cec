# Struct and Data: construction at every size, access, comparison and errors.
def show
  p yield
rescue => e
  puts "#{e.class}: #{e.message}"
end

Point = Struct.new(:x, :y) { def norm = x.abs + y.abs }
Options = Struct.new(:depth, :"odd name", keyword_init: true)
Size = Data.define(:width, :height)
Scaled = Data.define(:value, :unit) { def initialize(value:, unit: :m) = super(value: value * 2, unit:) }

(0..8).each do |count|
  names = Array.new(count) { :"m#{_1}" }
  [count - 1, count, count + 1].reject(&:negative?).each do |given|
    show { Struct.new(nil, *names).new(*1..given) }
    show { Data.define(*names).new(*1..given) }
  end
end

point = Point.new(1, -2)
show { [point.norm, point[0], point[-1], point["y"], point.to_a, point.to_h, point.each_pair.to_a, point.values_at(1, 0..2)] }
show { [Point.new(y: 1), Point.new({ y: 1 }), Point.new(1, y: 1), Options.new(depth: 1), Options, point.instance_variables] }
show { Options.new(1) }
show { Options.new(size: 1) }
show { point[2] }
show { point[:z] }
show { point.dup.freeze.x = 1 }
show { [point == Point[1, -2.0], point.eql?(Point[1, -2.0]), { point => 1 }[point.dup]] }
show { point.dup.tap { _1.x = _1 } }

Loose = Class.new(Point) { def hash = x.hash; def eql?(other) = other.is_a?(Loose) && x == other.x }
keys = -> { [Point.new(1), Point.new(1.0), Point.new(1, nil), Size.new(1, nil), Loose.new(1, 2), Loose.new(1, 3),
             Point.new(Loose.new(1, 2)), Point.new(Loose.new(1, 3)), Point.new([Point.new("a")]), [[[[Point.new]]]]] }
table = keys.call.each_with_index.to_h
show { [table.values_at(*keys.call), keys.call.map(&:hash) == keys.call.map(&:hash)] }

size = Size.new(1, 2)
show { [size, size.frozen?, size.with(height: 3), size.to_h, Size[width: 1, height: 2] == size, Scaled.new(1), Scaled.new(1).with(unit: :s)] }
show { Size.new(width: 1, height: 2, depth: 3) }
show { size.with(1) }
show { [(size in { width: 1, height: }) && height, (point in [x, y]) && y] }
