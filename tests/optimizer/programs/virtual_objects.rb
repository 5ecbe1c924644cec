# An exit must rebuild each object that was never allocated: once, with its aliases, order of variables and frozenness.
class Node
  attr_accessor :value, :other
  def initialize(value) = @value = value
  def inspect = "node(#{instance_variables.join(",")} #{@value})"
end
Size = Data.define(:width, :height)

def keywords(**given) = given

def tangle(n)
  first = Node.new(n)
  second = Node.new(1.5)
  first.other = second
  pair = [second, second]
  size = Size.new(width: first, height: n)
  options = keywords(pair:, text: "abc")
  count = 0
  counter = -> { count += 1 }
  counter.call
  n *= n
  return n if n < 2**62

  second.other = first
  options[:text] << "d"
  [first, second, pair[0].equal?(pair[1]), size.width.equal?(first), size.frozen?, options[:text], counter.call, count]
end

def through_ensure(n, log)
  [1, 2].each do |step|
    return step if n * n > step
  ensure
    log << n * n * n
  end
end

p((1..200).sum { |n| tangle(n) }, tangle(2**40))
log = []
200.times { |n| through_ensure(n, log.clear) }
p through_ensure(2**25, log), log
