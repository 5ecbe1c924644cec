class Shape
  attr_reader :sides

  def initialize(sides) = @sides = sides
  def scaled(factor, offset = 0, *rest, unit:, round: false, **options, &block) = [__method__, __callee__]
  alias resized scaled

  def respond_to_missing?(name, _private) = name == :ghost
  def method_missing(name, *arguments) = name == :ghost ? arguments : super
end

class Square < Shape
  def initialize = super(4)
  def sides = super * 10
end

square = Square.new
scaled = square.method(:resized)
p scaled.arity, scaled.parameters, scaled.name, scaled.original_name, scaled.owner, scaled.source_location[1]
p scaled.call(1, unit: :cm), scaled == square.method(:scaled)
p square.method(:sides).super_method.call, Shape.instance_method(:sides).bind_call(square)
p square.method(:ghost).call(1, 2), [1, 2].map(&square.method(:ghost))

add = ->(a, b, c) { a + b + c }
p add.curry[1][2][3], add.curry.lambda?, (add >> :to_s.to_proc).call(1, 2, 3), (proc { _1 * 2 } << add).call(1, 2, 3)
p proc { |a, b = 1| }.arity, ->(a, b = 1) {}.arity, proc { |a, (b, c)| }.parameters, proc { it }.parameters

p square.instance_exec(2) { |factor| @sides * factor }
Square.class_eval { private def secret = :found }
p square.respond_to?(:secret), square.send(:secret), Square.private_instance_methods(false).sort
p catch(:done) { catch(:inner) { throw :done, 7 } }
