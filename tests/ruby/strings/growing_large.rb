# Large strings grow in place where they can, among collections, copies and one another.
strings = Array.new(3) { +"" }
copies = []
3000.times do |turn|
  strings.each_with_index { |string, index| string << turn.to_s * (40 + 60 * index) }
  copies << strings[turn % 3].dup if turn % 500 == 499
  strings[2].slice!(0, 1000) if turn == 2000
  GC.start if turn % 700 == 0
end
p (strings + copies).map { |string| [string.size, string.sum] }
