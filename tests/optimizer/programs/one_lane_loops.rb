# Loops whose turns depend on each other, or that store out of order. Each must see its own stores, and stop in time.

def floats(size = 37) = Array.new(size) { |i| (i * 37 % 41 - 15) * 0.1 }
def integers(size = 37) = Array.new(size) { |i| i * 37 % 41 - 15 }
def with(items, index, odd) = items.tap { it.__send__("=][".reverse, index, odd) }

def show(name)
  puts "#{name}: #{yield.inspect}"
rescue StandardError => error
  puts "#{name}: #{error.class}"
end

def smooth(row, above)
  1.upto(row.size - 2) { |i| row[i] = (row[i - 1] + row[i + 1]) * 0.25 + above[i] * above[9] }
  row.values_at(1, 10, 19, 35)
end

def running_sums(items)
  1.upto(items.size - 1) { |i| items[i] += items[i - 1] }
  items.values_at(1, 18, 19, 36)
end

def histogram(items, counts, seen)
  items.size.times do |i|
    counts[items[i]] += 1
    seen[i] = counts[3] + counts[items[i - 1]]
  end
  [counts.first(6), seen.last(4)]
end

def partition(items, last)
  low = 0
  last.times do |i|
    next unless items[i] <= items[last]

    items[low], items[i] = items[i], items[low]
    low += 1
  end
  [low, items.first(5)]
end

def either(items, source, flags)
  items.each_index { |i| items[i * 5 % 37] = source.is_a?(Array) && flags[i] > 0 ? source[2] : i }
  items.first(6)
end

3.times { show("smooth") { smooth(floats, floats) } }
show("its own row above") { floats.then { smooth(it, it) } }
[1e-300, Float::NAN, 3, nil].each do |odd|
  [0, 19].each { |at| show("#{odd.inspect} at #{at}") { smooth(with(floats, at, odd), floats) } }
end
[2**62 - 1, 2**64, 0.5].each { |odd| show("a sum with #{odd}") { running_sums(with(integers, 18, odd)) } }
show("frozen") { running_sums(integers.freeze) }
show("shared") { integers(600).then { [running_sums(it[0, 500]), it[36]] } }
[4, -2, 9].each do |odd|
  show("a bucket of #{odd}") { histogram(with(integers.map { it % 7 }, 20, odd), Array.new(7, 0), integers) }
end
show("counting its own items") { integers.map { it % 7 }.then { histogram(it, it, integers) } }
show("seen in the counts") { Array.new(37, 0).then { histogram(integers.map { |item| item % 7 }, it, it) } }
[36, 30, 20].each { |last| show("partition at #{last}") { partition(integers, last) } }
[integers, 7, nil, integers].each { |source| show("a source of #{source.class}") { either(integers, source, integers) } }
show("young items in an old Array") do
  old = Array.new(40, "old")
  3.times { GC.start }
  young = Array.new(40) { |i| "young #{i}" }
  40.times { |i| old[i * 7 % 40] = young[i] }
  young.clear
  GC.start(full_mark: false)
  Array.new(200) { |i| "filler #{i}" }
  old.values_at(0, 17, 39)
end
