module Internal
  # For the core's own numbers. Array#max, `clamp` and `between?` would call a program's Integer#<=>.
  module Bounds
    def self.max(a, b) = b > a ? b : a
    def self.min(a, b) = b < a ? b : a
    def self.clamp(value, low, high) = value < low ? low : value > high ? high : value
    def self.within?(value, low, high) = value >= low && value <= high
  end
end
