# In a file with `using`, methods that name nothing refined are compiled, until a refinement takes one of their names.
module Shouting
  refine(String) { def shout = "#{upcase}!" }
end

module Later
  TARGET = refine(Integer) { def unrelated = 0 }
end

using Shouting
using Later

def loud(word) = word.shout
def digits(number) = number.pred.digits.sum
def by_name(value, name) = value.send(name)

p Array.new(300) { loud("w#{it % 2}") }.uniq
p Array.new(300) { by_name("a", it.even? ? :shout : :size) }.uniq
total = 0
600.times do |index|
  Later::TARGET.define_method(:pred) { 1000 } if index == 300
  total += digits(index + 1)
end
p total

eval("def evaluated(word) = [word].map { it.shout }.first")
p Array.new(3000) { evaluated("e") }.uniq
