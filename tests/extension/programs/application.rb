module Shop
  RATE = 2

  class Till
    def price(n) = n * RATE
    def total(count) = (1..count).sum { |n| price(n) }
  end

  class Report < Framework::Base
    def lines(count) = Array.new(count) { |n| "#{prefix} #{n}" }
  end

  def self.magnitudes(list) = list.map { |n| n.abs }
  def self.shout(words) = words.each { |word| puts word.upcase }
  def self.taxed(list) = list.map { |n| n * Framework::TAX }
  def self.doubled(list) = list.map { |n| n.doubled }
end

module Shop
  def self.prices(till, count) = (1..count).sum { |n| till.price(n) }
  def self.ratios(list) = list.map do |n|
    12.remainder(n)
  end
end

def triangle(n) = n.zero? ? 0 : n + triangle(n - 1)
