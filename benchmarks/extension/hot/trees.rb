# A structure that outlives many short calls.
class SearchTree
  include Enumerable

  class Node
    attr_accessor :left, :right
    attr_reader :key

    def initialize(key)
      @key = key
      @left = @right = nil
    end
  end

  def insert(key) = @root = insert_below(@root, key)

  def contains?(key)
    node = @root
    node = key < node.key ? node.left : node.right while node && node.key != key
    !node.nil?
  end

  def height(node = @root) = node ? 1 + [height(node.left), height(node.right)].max : 0

  def each(node = @root, &block)
    return unless node

    each(node.left, &block)
    yield node.key
    each(node.right, &block)
  end

  private

  def insert_below(node, key)
    return Node.new(key) if node.nil?

    case key <=> node.key
    when -1 then node.left = insert_below(node.left, key)
    when 1 then node.right = insert_below(node.right, key)
    end
    node
  end
end
__END__
random = Random.new(7)
tree = SearchTree.new
200_000.times { tree.insert(random.rand(20_000)) }
[(0..400_000).count { |key| tree.contains?(key % 30_000) }, tree.height, tree.sum]
