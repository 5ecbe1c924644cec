module Work
  def self.tarai(x, y, z) = x <= y ? y : tarai(tarai(x - 1, y, z), tarai(y - 1, z, x), tarai(z - 1, x, y))
  def self.count_vowels(text) = text.each_char.count { |letter| "aeiou".include?(letter) }

  def self.escape_time(real, imaginary)
    x = y = 0.0
    steps = 0
    while steps < 5000 && x * x + y * y < 4.0
      x, y = x * x - y * y + real, 2.0 * x * y + imaginary
      steps += 1
    end
    steps
  end

  def self.sum(list)
    total = 0
    list.each { |number| total += number }
    total
  end

  def self.search(list, wanted)
    low = 0
    high = list.size
    while low < high
      middle = (low + high) / 2
      list[middle] < wanted ? low = middle + 1 : high = middle
    end
    low
  end
end
