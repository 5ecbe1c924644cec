# Each outer loop does four turns at once, with its inner loop. The lanes must not see each other, or run too far.

def floats(size = 21, seed = 0) = Array.new(size) { |i| ((i + seed) * 37 % 41 - 15) * 0.1 }
def matrix(size = 21) = Array.new(size) { |i| floats(size, i * 5) }
def with(items, index, odd) = items.tap { it.__send__("=][".reverse, index, odd) }

def show(name)
  puts "#{name}: #{yield.inspect}"
rescue StandardError => error
  puts "#{name}: #{error.class}"
end

def times_matrix(row, rows, out)
  row.each_index do |j|
    sum = 0.0
    rows.size.times { |k| sum += row[k] * rows[k][j] }
    out[j] = sum
  end
  out.values_at(0, 5, 13, 20)
end

def correlate(signal, taps, shift)
  Array.new(30) do |i|
    sum = 0.0
    taps.each_with_index { |tap, k| sum += tap * signal[i - k + shift] }
    sum
  end
end

def escapes(from)
  total = 0
  40.times do |i|
    x = c = from + i * 0.02
    turns = 0
    while turns < 50
      break turns = -turns if x < -1.7
      break if x > 2.0

      x = x * x + c
      turns += 1
    end
    total = (total * 31 + turns) % 1_000_003
  end
  total
end

# From the turn after the last, its inner loop would never end.
def halvings(last)
  total = 0
  40.times do |i|
    x = (last + 1 - i).to_f
    turns = 0
    until x > 100.0
      x *= 2.0
      turns += 1
    end
    total += turns
    break if total > 1000 || x == 128.0 && turns == 7
  end
  total
end

def roots_of_some(items)
  items.map do |item|
    root = item
    20.times { root = (root + item / root) * 0.5 } if item > 0.0
    root
  end
end

3.times { show("a product") { times_matrix(floats, matrix, floats) } }
[1e-300, Float::NAN, 3, nil].each do |odd|
  show("an item of #{odd.inspect}") { times_matrix(floats, matrix.tap { with(it[7], 13, odd) }, floats) }
end
show("a short row") { times_matrix(floats, with(matrix, 9, floats(14)), floats) }
show("a row that is no Array") { times_matrix(floats, with(matrix, 9, Hash.new(0.5)), floats) }
show("the result is a row") { matrix.then { times_matrix(floats, it, it[4]) } }
show("the result is the left side") { floats.then { times_matrix(it, matrix, it) } }
[9, 0, -30, 14].each { |shift| show("a window at #{shift}") { correlate(floats(40), floats(10), shift).sum } }
[-2.1, -0.3].each { |from| show("escapes from #{from}") { escapes(from) } }
(20..23).each { |last| show("halvings to #{last}") { halvings(last) } }
show("an inner loop in some turns") { roots_of_some(floats(37)).sum }
