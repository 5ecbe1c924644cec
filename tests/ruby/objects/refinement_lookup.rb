# `super`, visibility and `undef` under refinements.
class Shape
  def label = "plain"
  def area = 0
  private def secret = "secret"
end

class Circle < Shape; end

module Fancy
  refine(Shape) do
    def label = "fancy " + super
    public :secret
    undef area
  end
  refine(Circle) { def label = "round " + super }
end

using Fancy

class Square < Shape
  def label = "square " + super
end

puts Circle.new.label, Square.new.label, Shape.new.secret
p((Shape.new.area rescue $!.class))

module Guarded
  refine(Shape) do
    def same_as?(other) = other.key == key
    protected def key = 1
  end
end

using Guarded
p Shape.new.same_as?(Circle.new), (Shape.new.public_send(:key) rescue $!.class)

class Triangle < Shape
  def label = Object.new.instance_eval { super() }
end
p((Triangle.new.label rescue $!.message))
