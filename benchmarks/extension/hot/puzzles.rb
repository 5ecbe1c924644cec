# Top-level methods, with recursion, a memo, a Set and short-lived Arrays.
require "set"

def queens(size, placed = [])
  return 1 if placed.size == size

  (0...size).sum do |column|
    safe = placed.each_with_index.all? { |other, row| other != column && (other - column).abs != placed.size - row }
    safe ? queens(size, placed + [column]) : 0
  end
end

def ways(amount, coins, index = 0, memo = {})
  return amount.zero? ? 1 : 0 if amount <= 0 || index == coins.size

  memo[amount * 16 + index] ||= ways(amount - coins[index], coins, index, memo) + ways(amount, coins, index + 1, memo)
end

def reachable(maze)
  seen = Set[[0, 0]]
  queue = [[0, 0]]
  while (x, y = queue.shift) && x
    [[x + 1, y], [x - 1, y], [x, y + 1], [x, y - 1]].each do |step|
      queue << step if step.min >= 0 && maze.dig(*step) == 0 && seen.add?(step)
    end
  end
  seen.size
end
__END__
random = Random.new(9)
maze = Array.new(150) { |x| Array.new(150) { |y| x + y > 3 && random.rand < 0.25 ? 1 : 0 } }
[queens(9), Array.new(30) { ways(3000, [1, 2, 5, 10, 20, 50]) }.last, reachable(maze)]
