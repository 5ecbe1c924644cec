module Framework
  TAX = 3

  class Base
    def prefix = "line"
  end

  module Quiet
    def self.const_added(_) = nil
    def self.const_missing(_) = 100
  end
end

class Integer
  def doubled = self * 2
end

require "application"

till = Shop::Till.new
p till.total(100), triangle(100), Shop::Report.new.lines(2), Shop.taxed([1]), Shop.doubled([4]), Shop.magnitudes([-1])
Shop.shout(%w[in order])

discounted = Class.new(Shop::Till) do
  def price(n) = super - 1
  def total(count) = super + 1
end
p discounted.new.total(100)

stubbed = Shop::Till.new
def stubbed.price(_) = 0
p stubbed.total(100), till.total(100)

begin
  Shop.ratios([*1..2000, 0])
rescue ZeroDivisionError => error
  p error.backtrace_locations.first.lineno
end

p Shop.prices(till, 3)
Shop::Till.class_eval { private :price }
p((Shop.prices(till, 3) rescue $!.class))
Shop::Till.class_eval do
  public :price
  private
  def secret = 1
end
p Shop.prices(till, 3), till.respond_to?(:secret)

original = Shop::Till.instance_method(:price)
Shop::Till.remove_method(:price)
Shop::Till.define_method(:price) { |_| 1 }
p till.total(100)
Shop::Till.remove_method(:price)
Shop::Till.define_method(:price, original)
p till.total(100)

Shop.send(:remove_const, :RATE)
Shop::RATE = 2.5
p till.total(100)

Shop::Till.prepend(Module.new { def price(n) = -super })
p till.total(100)

p Shop.fees(2)
Framework::Quiet::FEE = 1
p Shop.fees(2)
verbose, $VERBOSE = $VERBOSE, nil
Framework::Quiet::FEE = 2
p Shop.fees(2)
Framework::Quiet.private_constant(:FEE)
p Shop.fees(2)

table = Hash.new(:default)
keys = [:a, 1, 2.5, nil, "text", :"made #{1}", false, 7, 8, 9, 1.0]
keys.each_with_index do |key, index|
  table[key] = index
  table.delete(keys[index - 1]) if index % 4 == 2
  p Shop.look_up(table, keys)
end
p Shop.look_up(table.clear, keys), Shop.look_up({ "text" => 1 }.compare_by_identity, keys)
p Shop.stack(3), Shop.stack(100), Shop.thawed(["a".dup, "b".freeze])

p sort_of(1), sort_of(1.5), sort_of(1/3r), sort_of(1i)

keeper = Object.new
def keeper.sort_by(&block) = block ? @block = block : @block
2.times { p visit(keeper), keeper.sort_by.call, keeper.sort_by.call }
weak = ObjectSpace::WeakMap.new
kept = Array.new(2) { memo(weak) }
GC.start
p weak.key?(:held), kept[1][5]
p Shop.steps(4) { |n| Float.define_method(:%) { |_| :patched } if n == 2 }
$stdout.flush
Process.wait(fork { 2.times { p count_nils(3) { |n| Kernel.define_method(:nil?) { true } if n == 2 } } })
Process.wait(fork { p add_lookups(3, { key: 1 }) { |n| Hash.define_method(:[]) { |_| 8 } if n == 2 } })
$VERBOSE = verbose

Integer.prepend(Module.new { def abs = :patched })
p Shop.magnitudes([-1])

def self.triangle(n) = n < 100 ? 0 : super
p triangle(100)

copy = Shop.clone
copy.const_set(:Framework, Module.new.tap { |inner| inner.const_set(:TAX, 5) })
p Shop.taxed([1]), copy.taxed([1])
