# A refined name is cached as usual outside `using`, and that must end once the file's own code gets refinements.
module Loud
  refine(Integer) { def +(_) = :plus }
  refine(String) { def upcase = :upcase }
  refine(Object) { def is_a?(_) = :is_a }
end

def plain(number, text) = [number + 1, text.upcase, number.is_a?(Integer)]
2.times { p plain(1, "a") }

2.times do |turn|
  p [turn + 1, "b".upcase, turn.is_a?(Integer)]
  p eval("[turn + 1, 'c'.upcase]")
end

module Later
  2.times { |turn| p [turn + 1, "d".upcase] }
  send("us#{:ing}", Loud)
  2.times { |turn| p [turn + 1, "e".upcase, turn.is_a?(Integer)], eval("[turn + 1, 'c'.upcase]") }
  def self.refined(number) = [number + 1, "f".upcase]
end
2.times { p Later.refined(1), plain(1, "g") }

Shared = eval("Module.new { def total(other) = [size + other, 'h'.upcase]; def size = 1 }")
2.times { p Object.new.extend(Shared).total(1) }
module Importing
  refine(Integer) { def +(_) = :imported }
  refine(String) { def upcase = :imported }
  refine(Symbol) { import_methods Shared }
end
using Importing
2.times { p :a.total(1) }
