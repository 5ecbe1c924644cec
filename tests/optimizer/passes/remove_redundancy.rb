class Meter
  def initialize = @level = 0.5

  def subject(amount)
    @level = amount * 2.0
    @level + @level
  end
end

100.times { |n| Meter.new.subject(n * 0.5) }
