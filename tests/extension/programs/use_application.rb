module Framework
  TAX = 3

  class Base
    def prefix = "line"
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

Integer.prepend(Module.new { def abs = :patched })
p Shop.magnitudes([-1])

def self.triangle(n) = n < 100 ? 0 : super
p triangle(100)

copy = Shop.clone
copy.const_set(:Framework, Module.new.tap { |inner| inner.const_set(:TAX, 5) })
p Shop.taxed([1]), copy.taxed([1])
