# The ways in which the VM binds arguments and leaves frames, each run twice so that its caches are warm.
class Pair
  attr_reader :left, :unset

  def initialize(left = :default, fails: false)
    @left = left
    raise ArgumentError if fails
    return :ignored if left == 0

    yield self if block_given?
  end
end

class Wider < Pair
  def initialize(left) = super(left + 1, fails: left < 0)
end

def named(a, b = 2, *rest, key:, other: key + 1) = [a, b, rest, key, other]
def many(a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, q, r, s = 0) = [a, r, s]
def yields = [yield, yield(1), yield(1, 2, 3, 4, 5, 6, 7, 8, 9), yield([1, 2])]
def deep(n) = n == 0 ? 0 : deep(n - 1) + 1
def endless(n) = endless(n + 1)

def attempt
  yield
rescue ArgumentError, LocalJumpError, SystemStackError => error
  error.message
end

2.times do
  p Pair.new.left, Pair.new(0).left, Pair.new.unset, Wider.new(1).left, Pair.new { break :broken }
  p attempt { Wider.new(-1) }, attempt { Pair.new(1, 2) }, attempt { Pair.new.left(1) }
  p named(1, key: 2), named(1, 2, 3, other: 4, key: 5)
  p attempt { named(1, other: 2) }, attempt { named(1, key: 1, odd: 2) }, attempt { named(key: 1) }
  p many(1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17)
  p yields { local ||= 0 }, yields { |a| local ||= a }, yields { |a, b = :b, key: :key| [a, b, key, binding.local_variables] }
  p ->(a, b = a) { [a, b] }.call(1), proc { |a, b| [a, b] }.call([1, 2]), attempt { ->(a) {}.call }
  p deep(8000), attempt { endless(0) }
end

def leaves_from_fiber = Fiber.new { attempt { return :returned } }.resume
p leaves_from_fiber
def runs_in_fiber(&block) = Fiber.new { attempt(&block) }.resume
p runs_in_fiber { break :broken }

def labels = caller_locations(1, 1).map(&:label)
2.times do
  bound = method(:named)
  p bound.call(1, key: 2), bound[1, 2, 3, **{ key: 4 }], attempt { bound === { key: 1 } }, method(:labels).call
  p method(:yields).call { 0 }, [[:deep, 1], [:attempt]].map { |call| send(*call) { :block } }
end
