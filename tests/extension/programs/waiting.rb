module Waiting
  def self.forever(list)
    n = 0
    n = (n + 1) & 255 while list
  end

  def self.until_told(flags)
    n = 0
    n = (n + 1) & 255 until flags[:stop]
    :stopped
  end

  def self.fibonacci(n) = n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2)
  def self.bottomless(n) = bottomless(n + 1) + 1
end

# Each method runs until it is interrupted.
class Progress
  attr_reader :steps

  def initialize = @steps = 0
  def by_while = (@steps += 1 while true)
  def by_loop = loop { @steps += [3, 1, 2].sort.size }
  def by_times = (1 << 60).times { @steps += [1.5, 2.5].size }
  def by_for = for _ in 0..(1 << 60) do @steps += 1 end
  def by_sum = (0..(1 << 60)).sum { (@steps += 1) & 1 }
  def by_hash = { a: 1 }.each_value { by_while }
  def by_recursion(depth = 90) = depth < 2 ? @steps += 1 : by_recursion(depth - 1) & by_recursion(depth - 2)

  def counted_in_local
    count = 0
    (1 << 60).times { count += 1 }
  rescue SignalException
    count
  end
end
