# Marshal copies deep data, ignores what is prepended to a class, and keeps what is prepended to an object.
def copy(value) = Marshal.load(Marshal.dump(value))

class Node
  attr_reader :following
  def initialize(following) = @following = following
end
Link = Struct.new(:following)

def depth(list)
  count = 0
  count += 1 while (list = yield(list))
  count
end

def chain(length) = (1..length).inject(nil) { |list, _| yield list }
p depth(copy(chain(10_000) { Node.new(it) }), &:following), depth(copy(chain(10_000) { Link.new(it) }), &:following)
p depth(copy(chain(25_000) { [it] }), &:first), depth(copy(chain(5_000) { { next: it } })) { it[:next] }

module Audit; end
class Order; prepend Audit; end
class Price
  prepend(Module.new { def cents = @cents ||= super })
  def cents = 100
end
p Marshal.dump(Order.new), copy(Price.new).cents

node = Node.new(1)
node.singleton_class.prepend(Audit)
p Marshal.dump(node), copy(node).singleton_class.ancestors.first(3).map(&:name)

Text = String.clone
p Text.new("kept").size, copy(Text.new("kept")).size

class Endless
  def marshal_dump = Endless.new
end
p((Marshal.dump(Endless.new) rescue $!), (Marshal.dump($stdin) rescue $!), Marshal.load("\4\b/\a\\u\0"))
