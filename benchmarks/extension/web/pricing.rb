# A basket's totals, from rows that are Hashes.
class Pricing
  TAX_RATES = { food: 0.07, books: 0.0, tools: 0.19, toys: 0.19 }.freeze

  def initialize(coupons) = @coupons = coupons

  def totals(lines)
    totals = { net: 0, tax: 0, saved: 0 }
    lines.group_by { |line| line[:category] }.each do |category, group|
      gross = group.sum { |line| line[:cents] * line[:quantity] }
      saved = group.sum { |line| discount(line) }
      totals[:net] += gross - saved
      totals[:saved] += saved
      totals[:tax] += ((gross - saved) * TAX_RATES.fetch(category)).round
    end
    totals
  end

  private

  def discount(line)
    percent = case line[:quantity]
              when 1..2 then 0
              when 3..5 then 5
              else 10
              end
    coupon = @coupons.find { |each| each[:category] == line[:category] && line[:cents] >= each[:minimum] }
    percent += coupon[:percent] if coupon
    line[:cents] * line[:quantity] * [percent, 25].min / 100
  end
end
__END__
random = Random.new(1)
categories = Pricing::TAX_RATES.keys
baskets = Array.new(200) do
  Array.new(random.rand(5..40)) { { category: categories.sample(random:), cents: random.rand(100..9000), quantity: random.rand(1..8) } }
end
pricing = Pricing.new(categories.map { |category| { category:, minimum: random.rand(8000), percent: random.rand(20) } })
60.times.sum { baskets.sum { |lines| pricing.totals(lines).values.sum } }
