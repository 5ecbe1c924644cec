# The host's objects and constants, Hashes with Symbol keys, and a `rescue`.
class Pricing
  def initialize(rates) = @rates = rates

  def total(orders)
    orders.sum { |order| price(order) }
  rescue KeyError => error
    warn "unknown region: #{error.key}"
    nil
  end

  private

  def price(order)
    net = order.lines.sum { |line| line[:cents] * line[:quantity] }
    net -= net * Shop::DISCOUNT / 100 if net > 5000
    shipping = case order.speed
               when :express then 900
               when :standard then net > 2000 ? 0 : 400
               else Shop.quote(order)
               end
    (net * (1 + @rates.fetch(order.region))).round + shipping
  end
end
__END__
unless defined?(Shop)
  module Shop
    DISCOUNT = 5
    def self.quote(order) = order.lines.size * 100

    class Order
      attr_reader :lines, :speed, :region

      def initialize(lines, speed, region) = (@lines, @speed, @region = lines, speed, region)
    end
  end
end
random = Random.new(6)
orders = Array.new(2000) do |i|
  lines = Array.new(1 + random.rand(5)) { {cents: random.rand(2000), quantity: 1 + random.rand(3)} }
  Shop::Order.new(lines, i % 50 == 0 ? :freight : %i[express standard][i % 2], %i[north south][i % 2])
end
pricing = Pricing.new(north: 0.2, south: 0.07)
Array.new(400) { pricing.total(orders) }.last
