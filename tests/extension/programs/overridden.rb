# Loops and tests on Ranges, for an application that overrides Range's methods.
module Overridden
  def self.walked(count) = (total = 0; (1..count).each { |i| total += i }; total)
  def self.stepped(count) = (total = 0; (1..count).step(2) { |i| total += i }; total)
  def self.summed(count) = (1..count).sum { |i| i * 2 }
  def self.matched(values) = values.count { |value| (2..4) === value }
end
