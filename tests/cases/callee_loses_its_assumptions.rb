# A method that native code calls directly is invalidated, while its callers stay native.
module Rates
  def self.of(number) = number % 5
end

class Meter
  def initialize(log) = @log = log

  def count(number, scale = 2, *rest, bias: 1)
    @log << number if number % 5000 == 0
    Rates.of(number) * scale + rest.size + bias + (block_given? ? yield : 0) + padding(number)
  end

  def level(number)
    @log.frozen?
    Rates.of(number) * 0.5 + padding(number)
  end

  def padding(number)
    total = 0
    total += 1 while (number /= 10) > 0
    total
  end
end

def measure(meter)
  total = 0
  12_000.times do |number|
    total += meter.count(number) + meter.count(number, 3, :a, bias: 2) { 7 } + meter.count(number + 1)
    total += meter.level(number) + meter.level(number + 1)
    yield number
  end
  total
end

meter = Meter.new(Marshal.load(Marshal.dump([])))
p measure(meter) { nil }
p measure(meter) { |number| Rates.define_singleton_method(:of) { it.to_r / 3 } if number == 6000 }
p measure(meter) { |number| Rates.singleton_class.prepend(Module.new { def of(_) = 2**70 }) if number == 6000 }
Rates.singleton_class.prepend(Module.new { def of(number) = number == 11_000 ? raise(KeyError, "at #{number}") : 1 })
p((measure(meter) { nil } rescue $!))
