# A class with a grid in an instance variable, and an iterator of its own.
class Life
  attr_reader :generation

  def initialize(cells)
    @cells = cells
    @height = cells.size
    @width = cells.first.size
    @generation = 0
  end

  def each_neighbour(x, y)
    (-1..1).each do |dy|
      (-1..1).each do |dx|
        yield @cells[(y + dy) % @height][(x + dx) % @width] unless dx.zero? && dy.zero?
      end
    end
  end

  def step
    @cells = Array.new(@height) do |y|
      Array.new(@width) do |x|
        count = 0
        each_neighbour(x, y) { |alive| count += 1 if alive }
        count == 3 || (count == 2 && @cells[y][x])
      end
    end
    @generation += 1
    self
  end

  def population = @cells.sum { |row| row.count(true) }
end
__END__
random = Random.new(1)
life = Life.new(Array.new(60) { Array.new(60) { random.rand < 0.4 } })
100.times { life.step }
life.population
