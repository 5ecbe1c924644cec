# Edit distances and longest common subsequences over generated words and lines.
def levenshtein(a, b)
  previous = (0..b.length).to_a
  a.each_char.with_index(1) do |left, i|
    current = [i]
    b.each_char.with_index(1) do |right, j|
      cost = left == right ? 0 : 1
      current << [previous[j] + 1, current[j - 1] + 1, previous[j - 1] + cost].min
    end
    previous = current
  end
  previous.last
end

def common_lines(old, new)
  table = Array.new(old.size + 1) { Array.new(new.size + 1, 0) }
  old.each_with_index do |line, i|
    new.each_with_index do |other, j|
      table[i + 1][j + 1] = line == other ? table[i][j] + 1 : [table[i][j + 1], table[i + 1][j]].max
    end
  end
  table[-1][-1]
end

random = Random.new(5)
words = Array.new(420) { Array.new(random.rand(5..12)) { ("a".."h").to_a.sample(random:) }.join }
closest = words.first(120).map { |word| (words - [word]).map { |other| levenshtein(word, other) }.min }
p closest.tally.sort.to_h

old = Array.new(1500) { words.sample(2, random:).join(" ") }
new = old.reject { random.rand < 0.1 }.map { |line| random.rand < 0.1 ? line.upcase : line }
p common_lines(old, new)
