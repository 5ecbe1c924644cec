# The collections call on users' objects and subclasses what CRuby calls, and nothing else.
def attempt
  p yield
rescue => error
  p error.class
end

Span = Struct.new(:begin, :end) { def exclude_end? = true }
span = Span.new(1, 3)
p [*0..5][span], [*0..5].values_at(span, 0), [*0..5].fill(:x, span), [*0..5].slice!(span), Span.new(7, 8).values_at(0..1)
p [*0..5].tap { it[span] = :x }, 0.clamp(Span.new(1, nil))

class Strict < Set::CoreSet
  %i[dup subtract classify].each { |name| define_method(name) { |*| raise "called #{name}" } }
end
p Strict[1, 2] | [3], Strict[1, 2] - [1], Strict[1, 2] ^ [1], Strict[1, 2].divide(&:odd?).size

class Doubling < Array
  def each = super { |item| yield 2 * item }
  def fetch(index) = -super
end
list = Doubling[1, 2, 3]
p list.max(2) { |a, b| a <=> b }, list.find_all { true }, list.fetch_values(0), Set[2] & list, Set[].merge(list)

class Shouting < Enumerator
  def each = super { |word| yield word.upcase }
end
words = Shouting.new { |y| y << "a" }
p words.to_a, words.with_index.to_a

class Amount < BasicObject
  def +(_other) = :sum
  private def -(_other) = :difference
end
attempt { [Amount.new, 1].inject(:+) }
attempt { [Amount.new, 1].inject(:-) }

key = Object.new
def key.hash = raise("not hashed")
p({a: 1}.assoc(key))

items = ["a", "b", Object.new]
items.last.define_singleton_method(:to_str) { (items[0] = "changed") && "c" }
p items.join, [["a"]].join.encoding, [[], "a"].join.encoding

items = [*0..99]
p items.sample(3, random: Object.new.tap { it.define_singleton_method(:rand) { |limit| items.clear && limit / 2 } })

finished = [].each
errors = Array.new(3) { finished.next rescue $! }
p errors.map { |error| errors.index { |other| other.equal?(error.cause) } }

attempt { [].to_enum { 0 }.cycle("").size }
attempt { [].each.first(2**62) }
attempt { {}.send(:default_proc=, :fetch).class }
attempt { [1].tally({1 => -5}) }
p Enumerator.product(1.., Enumerator.new {}).size, (1..3).sum(2r), [1, 2].combination(1.5)
[[1, 2]].zip { |a, b| p [a, b] }

first, second = Array.new(2) { {"key #{1}" => 1} }
p first.keys[0].equal?(second.keys[0]), first.compare_by_identity.update(second).size

module StringKeys
  def []=(key, value)
    super(key.to_s, value)
  end
end
Hash.prepend(StringKeys)
p Set[1, 2].to_a, (Set[1] << 2.5).to_a, [1, 1].uniq, [1].group_by(&:itself)

class String
  def <=>(other) = size <=> other.size
  def ===(other) = size == other.size
end
p %w[b aaa cc].sort, %w[b aaa].max, ("z".."aaa").cover?("aa"), %w[b aaa].grep("x"), %w[b].all?("x")
Integer.class_eval { private :+ }
attempt { [1, 2].inject(:+) }
Integer.class_eval { public :+ }
class Integer
  def ==(_other) = true
end
p [1, 2].count(5), [1] == [2]
