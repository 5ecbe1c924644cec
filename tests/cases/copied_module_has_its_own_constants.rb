# A copy shares the original's code, but finds its constants in itself.
class Meter
  SCALE = 2
  def read(count) = (1..count).sum { |step| step * SCALE }
end

Copy = Meter.dup
Copy.send(:remove_const, :SCALE)
Copy.const_set(:SCALE, 10)

p 300.times.sum { Meter.new.read(20) }
p 300.times.sum { Copy.new.read(20) }
p 300.times.sum { Meter.new.read(20) }
