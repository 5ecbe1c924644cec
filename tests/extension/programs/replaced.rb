# Loops for an application that replaces the core's methods, or calls from another Ractor.
module Replaced
  LIMIT = 3
  def self.total(count) = count.times.sum { |i| i * LIMIT }
  def self.distances(count) = count.times.map { |i| (i - 5).abs }
  def self.powers(exponents) = exponents.map { |each| 0**(each * 1.0) }
end
