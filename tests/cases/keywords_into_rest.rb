# Keywords given to a method that takes none become a last Hash, wherever that lands.
def all(*items) = items
def optional(first = :none, *items) = [first, items]
def last(*items, final) = [items, final]
def changing(*items) = items.last.merge!(changed: true)

3.times do |round|
  p all(a: round), all(1, 2, a: round, b: 0.5), optional(a: round), optional(1, a: round), last(1, a: round), last(a: 1)
  p changing(a: round), proc { |*items| items }.call(1, a: round), proc { |first, *items| [first, items] }.call(a: round)
  p({ a: 1 }.merge(b: round), { a: 1 }.merge({ c: 2 }, a: round)[:a], [1].push(a: round))
end
