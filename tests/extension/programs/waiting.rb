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
