require "replaced"

$VERBOSE = nil
def apart(&) = Process.wait(fork(&))

p Replaced.total(4), Replaced.powers([Float::NAN, 0, -1, 0.5])

apart do
  ractor = Ractor.new { Replaced.total(5) }
  p ractor.respond_to?(:value) ? ractor.value : ractor.take, Replaced.total(6)
end

# Like a C extension's method, this one has no source location.
apart do
  Integer.define_method(:abs, &42.method(:succ))
  p Replaced.distances(3)
end

# The extension's own Ruby calls these.
{ Array => %i[map select with_index each_with_index all? <<], Hash => %i[fetch []=], String => %i[start_with?] }.each do |klass, names|
  names.each do |name|
    apart do
      klass.define_method(name) { |*| :replaced }
      p Replaced.total(4)
    end
  end
end
