def attempt
  yield.inspect
rescue StandardError => error
  "#{error.class}: #{error.message}"
end

["", " 12 ", "1_0", "1__0", "0x1f", "-0x1A", "017", "0_8", "1.", ".5", "1.e2", "1e", "1e1_0", "0x.8p1", "1/3", "1/0",
 "1.5/3", "3i", "1+i", "1.5e1-2/3j", "1@0", "1\0", "9" * 30].each do |text|
  lenient = %i[to_i to_f to_r to_c hex oct].map { |name| attempt { text.send(name) } }
  strict = %i[Integer Float Rational Complex].map { |name| attempt { send(name, text) } }
  puts text.inspect, (lenient + strict).join(" | ")
end
