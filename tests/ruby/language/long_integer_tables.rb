numbers = Array.new(600) { (it * 7919 - 2_000_000) * (it % 5 == 0 ? 2**39 : 1) } + [2**62 - 1, -2**62]
[numbers, numbers + [2**62], [nil] + numbers].each do |items|
  make = eval("proc { #{items.inspect} }")
  make.call.clear
  p [make.call == items, make.call.frozen?, make.call.size]
end
p eval("#{numbers.inspect}; first, *, last = #{numbers.join(", ")}; [first, last]")
p eval("[].push(#{numbers.join(", ")}).sum") == numbers.sum
