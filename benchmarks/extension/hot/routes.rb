# A heap class, Hashes as the graph, and `loop`.
class MinHeap
  def initialize = @items = []
  def empty? = @items.empty?

  def push(priority, value)
    @items << [priority, value]
    child = @items.size - 1
    while child > 0
      parent = (child - 1) / 2
      break if @items[parent][0] <= @items[child][0]

      swap(parent, child)
      child = parent
    end
  end

  def pop
    swap(0, @items.size - 1)
    top = @items.pop
    parent = 0
    loop do
      child = 2 * parent + 1
      break if child >= @items.size

      child += 1 if child + 1 < @items.size && @items[child + 1][0] < @items[child][0]
      break if @items[parent][0] <= @items[child][0]

      swap(parent, child)
      parent = child
    end
    top
  end

  private

  def swap(i, j)
    @items[i], @items[j] = @items[j], @items[i]
  end
end

class Routes
  def initialize(edges) = @edges = edges

  def distances_from(start)
    raise KeyError, "no town #{start.inspect}" unless @edges.key?(start)

    distances = Hash.new(Float::INFINITY)
    distances[start] = 0
    queue = MinHeap.new
    queue.push(0, start)
    until queue.empty?
      distance, town = queue.pop
      next if distance > distances[town]

      @edges[town].each do |neighbour, length|
        next unless distance + length < distances[neighbour]

        distances[neighbour] = distance + length
        queue.push(distance + length, neighbour)
      end
    end
    distances
  end
end
__END__
random = Random.new(3)
routes = Routes.new((0...5000).to_h { |town| [town, Array.new(6) { [random.rand(5000), 1 + random.rand(99)] }] })
Array.new(20) { |town| routes.distances_from(town).values.sum }
