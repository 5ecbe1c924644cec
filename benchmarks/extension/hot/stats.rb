# Arrays of numbers through Enumerable.
module Stats
  class << self
    def mean(values) = values.sum / values.size.to_f

    def deviation(values)
      average = mean(values)
      Math.sqrt(values.sum { |value| (value - average)**2 } / (values.size - 1))
    end

    def smooth(values, weight: 0.1)
      level = values.first
      values.map { |value| level = weight * value + (1 - weight) * level }
    end

    def histogram(values, bins)
      low, high = values.minmax
      values.each_with_object(Array.new(bins, 0)) do |value, counts|
        counts[((value - low) / (high - low) * bins).floor.clamp(0, bins - 1)] += 1
      end
    end

    def multiply(a, b)
      columns = b.transpose
      a.map { |row| columns.map { |column| row.each_index.sum { |k| row[k] * column[k] } } }
    end
  end
end
__END__
random = Random.new(5)
values = Array.new(100_000) { random.rand }
matrix = values.first(10_000).each_slice(100).to_a
Array.new(5) do
  [Stats.deviation(Stats.smooth(values)), Stats.histogram(values, 10), Stats.multiply(matrix, matrix)[3][4]]
end
