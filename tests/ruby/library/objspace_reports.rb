require "objspace"
require "json"

class Holder
  def initialize = (@list = [1]; @count = 2)
end

[nil, 1, true, :a, 1.5].each { puts ObjectSpace.dump(it) }
[eval('"a\n\"b"'), "é".freeze, [1, "a"], { a: "b" }, Holder.new].each do |object|
  report = JSON.parse(ObjectSpace.dump(object))
  p report.slice(*%w[type frozen chilled bytesize value encoding length size ivars]), report["references"]&.size
  p report["memsize"] == ObjectSpace.memsize_of(object)
end
p ObjectSpace.reachable_objects_from(1), ObjectSpace.reachable_objects_from(["a", 1]), ObjectSpace.reachable_objects_from(Holder.new)

before = ObjectSpace.count_objects_size
large = "x" * 5_000_000
after = ObjectSpace.count_objects_size
p after[:T_STRING] - before[:T_STRING] > large.size / 2, after[:TOTAL] == after.except(:TOTAL).values.sum
