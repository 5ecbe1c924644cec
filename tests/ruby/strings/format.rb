puts format("%5d|%-5d|%05d|%+d|% d|%.3d|%x|%08b|%%", 42, 42, -42, 42, 42, 7, 255, 5)
puts format("%x|%#x|%#o|%010b|%X|%+x|%d|%d", -255, 255, 8, -5, 2**70, -255, 3.99, "0x1f")
puts format("%8.3f|%-8.1f|%08.2f|%e|%g|%.0f|%f|%.20f", 3.14159, 2.25, -1.5, 12_345.678, 1e-5, 0.5, 1e20, 0.1)
puts format("%.2f %.2f %.2f %.2f %g %.0a", 2.675, 2.685, 5.015, -0.001, 5893.505, 1.5)
puts format("%.2f|%f|%5f|%+f", Rational(2, 3), 10**20, Float::NAN, Float::INFINITY)
puts format("%5s|%-5s|%.2s|%p|%c%c|%s %s", "é", :a, "héllo", nil, 233, "xyz", 12, [1])
puts format("%2$s %1$s", "a", "b"), format("%<a>5.1f %{b}", a: 1, b: 2), format("%*d|%-*d|", 4, 1, 4, 2)
p "%s" % [[1, 2]], "%s" % nil, ("%s" % "\xFF".b).encoding

[
  ["%d"], ["%y", 1], ["%", 1], ["%1$s %s", 1], ["%{a}", {}], ["%d", nil], ["%5 d", 1], ["é%s", "\xFF".b]
].each do |arguments|
  format(*arguments)
rescue => error
  p error
end
