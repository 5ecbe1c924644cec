# The same text means different things in different scopes, and a block in it can reach the frames around it.
module Metric
  UNIT = 10
end

module Imperial
  UNIT = 12
end

module Rounded
  refine(Integer) { def *(other) = 0 }
end

TEXT = "def self.total(count) = (1..count).sum { |step| step * UNIT }"
[Metric, Imperial].each { |system| system.module_eval(TEXT, "(units)", 1) }
p 200.times.sum { Metric.total(20) + Imperial.total(20) }

def first_over(limit)
  seen = 0
  eval("5000.times { |number| seen += 1; return [number, seen] if number * number > limit }")
end
p first_over(4_000_000)

adder = eval("total = 0; ->(number) { total += number }")
p 3000.times.map(&adder).last

counter = Object.new
counter.instance_eval("@count = 0; def bump = @count += 1")
3000.times { counter.bump }
counter.instance_eval("def bump = @count -= 0.5")
3000.times { counter.bump }
p counter.bump

module Approximate
  UNIT = 7
  using Rounded
  module_eval(TEXT, "(units)", 1)
end
p 200.times.sum { Approximate.total(20) }
