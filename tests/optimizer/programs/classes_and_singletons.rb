# An instance's singleton class is not its class, and a method added to one object is seen in mid-loop.
class Thing
  def self.label = name || "anonymous"
  def value = 1
end

def position(list, wanted) = list.index { |each| each.equal?(wanted) }
def labels(list) = list.map { |each| each.label }

single = Thing.new.singleton_class
p((1..100).map { position([Thing, single, Comparable], single) }.uniq)
p((1..100).flat_map { labels([Thing, single]) }.uniq)

def total(thing)
  (1..300).sum do |i|
    def thing.value = 1000 if i == 299
    thing.value
  end
end
p total(Thing.new), total(Thing.new)
