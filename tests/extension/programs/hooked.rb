class Meter
  FACTOR = 2

  def self.unit = 1
  def self.total(count) = (1..count).sum { unit }
  def step = FACTOR
  def total(count) = (1..count).sum { step }
  def described(count) = (1..count).map { |n| n.to_s.center(3) + label }
  def label = "m"
end
