# Each loop runs long enough for its vector loop, which must stop at the odd item, or never start.

def floats(size = 37) = Array.new(size) { |i| (i * 37 % 41 - 15) * 0.1 }
def integers(size = 37) = Array.new(size) { |i| i * 37 % 41 - 15 }
def with(items, index, odd) = items.tap { it.__send__("=][".reverse, index, odd) }

def show(name)
  puts "#{name}: #{yield.inspect}"
rescue StandardError => error
  puts "#{name}: #{error.class}"
end

def dot(xs, ys)
  total = 0.0
  xs.size.times { |i| total += xs[i] * ys[i] }
  total
end

def scale(to, from, factor, shift)
  4.upto(from.size - 5) { |i| to[i + shift] = from[i] * factor + to[i] }
  to
end

def clamp(items)
  items.each_index { |i| items[i] = 0 if items[i] < 0 }
end

def squares(items) = items.map { |item| item * item + 1 }

def reverse(items)
  low, high = 0, items.size - 1
  while low < high
    items[low], items[high] = items[high], items[low]
    low += 1
    high -= 1
  end
  items
end

show("a sum keeps its order") { dot(with(floats, 9, 1e17), with(floats, 22, -3e17)) }
[-0.0, 1e-300, Float::INFINITY, Float::NAN, 3, nil].each do |odd|
  show("dot with #{odd.inspect}") { dot(floats, with(floats, 21, odd)) }
end
show("a short Array") { dot(floats, floats(30)) }
show("results on the heap") { scale(Array.new(37, 0.0), with(floats, 18, 1e30), 1e20, 0).values_at(16..22) }
(-4..4).each { |shift| show("an alias at #{shift}") { floats.then { scale(it, it, 0.5, shift) }.sum } }
show("frozen") { scale(floats.freeze, floats, 0.5, 0) }
show("shared") { floats(600).then { [scale(it[0, 500], it[1, 500], 0.5, 1).sum, it.sum] } }
show("a store in some turns") { clamp(with(integers, 17, -(2**70))) }
[2**31, -(2**31) - 1, 2**62 - 1, 0.5].each { |odd| show("square of #{odd}") { squares(with(integers, 19, odd)).sum } }
(32..36).each { |size| show("reverse of #{size}") { reverse(integers(size)) == integers(size).reverse } }
show("young items in an old Array") do
  old = Array.new(40, "old")
  3.times { GC.start }
  young = Array.new(40) { |i| "young #{i}" }
  40.times { |i| old[i] = young[i] }
  young.clear
  GC.start(full_mark: false)
  Array.new(200) { |i| "filler #{i}" }
  old.values_at(0, 17, 39)
end
