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

module Shop
  def self.fees(count) = Array.new(count) { |n| n + Framework::Quiet::FEE }
  def self.look_up(table, keys) = keys.map { |key| [table[key], table.fetch(key, :none), table.key?(key)] }
  def self.stack(count) = (list = [0]; count.times { |n| list << n.to_s }; Array.new(count + 2) { list.pop })
  def self.thawed(texts) = texts.map { |text| (+text).equal?(text) }
  def self.steps(count) = Array.new(count) { |n| yield n; n * 3.5 % 2 }
end

def sort_of(value) = case value * 2 + 1 when Integer then :whole when Rational then :ratio else :other end
def memo(weak) = (held = Object.new; weak[:held] = held; Hash.new { |_, key| key })
def visit(source) = (seen = 0; source.sort_by { seen += 1 }; seen += 10)
def count_nils(count) = (1..count).count { |n| yield n; n.nil? }
def add_lookups(count, table) = (1..count).sum { |n| yield n; table[:key] }
