module Doubling
  refine Integer do
    def double = self * 2
    def quadruple = double.double
    def to_s = "<#{super}>"
  end

  refine Enumerable do
    def second = drop(1).first
  end
end

def before = (1.double rescue "not refined")

using Doubling

p 2.quadruple, [1, 2].map(&:double), 3.send(:double), (4..6).second, before
puts "#{5}"
p Module.used_modules, Doubling.refinements, Doubling.refinements.map(&:target)
