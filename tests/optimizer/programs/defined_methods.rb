# Methods from define_method are inlined, though one block is the body of many and keeps the variables around it.
class Record
  def self.field(name, default: 0)
    (@fields ||= []) << name
    define_method(name) { @values.fetch(name, default) }
    define_method(:"#{name}=") { |value| @values[name] = value }
  end

  def initialize = @values = {}
end

class Item < Record
  field :price
  field :label, default: "none"
  { small: 3, large: 30 }.each { |size, limit| define_method("#{size}?") { price < limit } }
  define_method(:first_over) { |limit, *rest, by: 1| rest.each { return it * by if it > limit } && nil }
  define_method(:halved) { |n| n.odd? ? (break :odd) : n / 2 }
  define_method(:each_twice) { |&block| block.call(1) + block.call(2) }
  define_method(:failing) { |n| n > 45 ? raise("too many: #{n}") : n }
end

def survey(item)
  Array.new(50) do |n|
    item.price = n == 40 ? 2.5 : n
    yield n
    [item.price, item.label, item.small?, item.large?, item.first_over(n, 5, 25, by: 2), item.halved(n), item.each_twice { it * n }]
  end.values_at(0, 4, 29, 31, 40, 49)
end

p(survey(Item.new) {})
p(survey(Item.new) { Item.field(:label, default: "again") if it == 30 })
p(survey(Item.new) { Item.class_eval { define_method(:label) { :replaced } } if it == 30 })
begin
  50.times { Item.new.failing(it) }
rescue => e
  p e.message, e.backtrace_locations.first.label, e.backtrace_locations.first.lineno
end
begin
  50.times { it < 49 ? Item.new.halved(it) : Item.new.halved(it, 1) }
rescue ArgumentError => e
  p e.message
end

# One name is given the body of another.
class Pair < Record
  field :left
  field :right
end
pair = Pair.new
pair.right = 7
p((1..40).sum { |n| (Pair.alias_method(:left, :right) if n == 20) && nil || pair.left })

# The running method defines itself again, and goes on with its own variables.
class Renewing
  def self.install(step)
    define_method(:advance) do |n|
      Renewing.install(step + 1) if n % 10 == 0
      n == 30 ? step + 0.5 : step
    end
  end
  install 1
end
renewing = Renewing.new
p((1..40).map { renewing.advance(it) }.tally)

# Variables that are assigned after the definition.
class Counter
  def self.counter(name)
    count = 0
    define_method(name) { count }
    define_method("#{name}!") { count += 1 }
    define_method("#{name}_after") { |action| action.call && count }
  end
  counter :hits

  level = 0
  define_method(:level) { level }
  own = new
  p((1..40).sum { level += 1; own.level })
  level = 0
  total = 0
  while level < 40
    level += 1
    total += own.level
  end
  p total

  def self.constant(name, value)
    define_method(name) { value }
    define_method("#{name}_binding") { binding }
  end
  constant :mode, :slow
end
counter = Counter.new
p((1..40).sum { counter.hits! + counter.hits + counter.hits_after(-> { counter.hits! }) })
p((1..40).map { |n| (counter.mode_binding.local_variable_set(:value, :fast) if n == 20) && nil || counter.mode }.tally)

# As `initialize`, with `super`, and naming a method to send.
class Made < Item
  %i[initialize].each { |name| define_method(name) { |price| super(); self.price = price } }
  %i[price].each { |name| define_method("twice_#{name}") { public_send(name) * 2 } }
  define_method(:large?) { !super() }
end
p((1..40).sum { Made.new(it).twice_price }, (1..40).count { Made.new(it).large? })
