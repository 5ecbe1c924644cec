# The commonest methods of any object, on receivers that no prediction sees, before and after classes override them.
class Absent
  def nil? = true
  def ! = :negated
end

class Point; end
class Stack < Array; end

def answers(value)
  [value.nil?, !value, value.is_a?(Comparable), value.kind_of?(Point), value.instance_of?(Array), value.class,
   value == nil, value != 3, value == "text", value === "text", value === 3, value.respond_to?(:first),
   value.equal?(nil), value.frozen?, value.to_s.size > 1,
   value.respond_to?(:push) && [value.push(7).last, value.first, value.pop]]
end

values = Marshal.load(Marshal.dump([nil, false, 3, 2.5, :name, "text", [1], Stack[2], {}, Point.new, Absent.new]))
changes = [
  -> {},
  -> { Point.define_method(:is_a?) { |_| :own } },
  -> { Point.define_method(:respond_to_missing?) { |name, _| name == :first } },
  -> { Stack.define_method(:first) { :top } },
  -> { values[5].define_singleton_method(:to_s) { "" } },
  -> { Array.prepend(Module.new { def last = :prepended }) },
  -> { Symbol.define_method(:class) { :symbolic } },
  -> { Point.define_method(:==) { |other| other == 3 } },
  -> { String.define_method(:===) { |_| :matched } },
  -> { Integer.define_method(:==) { |_| true } },
  -> { Point.define_method(:nil?) { :unsure } }
]
previous = []
changes.each do |change|
  change.call
  latest = nil
  200.times { latest = values.map { |value| answers(value) } }
  (latest - previous).each { p it }
  previous = latest
end
