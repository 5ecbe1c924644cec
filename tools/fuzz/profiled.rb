# What tools/fuzz/profiles.py records: a little of each thing that a profile speaks of.
module Shapes
  Spot = Struct.new(:x, :y)
  Pin = Data.define(:x)

  module Sized
    def double = area * 2
  end

  class Square
    include Sized
    attr_accessor :side

    def initialize(side) = @side = side
    def area = side * side
    def self.unit = new(1)
  end

  Disc = Class.new(Square) { define_method(:area) { side * side * 3.5 } }
  Square.class_eval("def cube = area * side")
end

odd = Shapes::Square.new(2**40)
def odd.area = 7
shapes = [Shapes::Square.unit, Shapes::Disc.new(3), odd]
total = 0
3000.times do |count|
  shape = shapes[count % 3]
  total += shape.double + shape.cube + Shapes::Spot.new(count, 1).x + Shapes::Pin.new(count).x + "#{count}".size
end
puts total
