# The VM answers these calls from a bit in the receiver's class, which must follow every change to that class.
def ask(value)
  [
    -> { value.is_a?(Comparable) }, -> { value.kind_of?(Object) }, -> { value.instance_of?(String) }, -> { value.class },
    -> { value.respond_to?(:size) }, -> { value.equal?(value) }, -> { value.frozen? }, -> { value.nil? }, -> { !value },
    -> { value == :other }, -> { value != :other }, -> { 1 == value }, -> { "text" == value }, -> { "text" != value },
    -> { 1 === value }, -> { value.is_a?(1) }, -> { value.respond_to?("size") }
  ].map do |question|
    question.call
  rescue NoMethodError, TypeError => error
    error.class
  end
end

class Plain; end
class Heir < Plain; end
class Bare < BasicObject; end
module Liar
  %i[is_a? kind_of? instance_of? class respond_to? equal? frozen? nil? ! ==].each { |name| define_method(name) { |*| name } }
end

values = [Heir.new, Bare.new, nil, true, :other, 1, 1.0, 2**70, +"text", [], Heir, Comparable]
values.each { p ask(it) }

Plain.class_eval { private :is_a?, :class; undef_method :frozen? }
p ask(values[0])
Plain.class_eval { def respond_to_missing?(name, _) = name == :size }
p ask(values[0])
Plain.class_eval { def to_str = "text"; def ==(other) = other != :other }
p ask(values[0])
Plain.prepend(Liar)
p ask(values[0]), ask(Object.new), ask(Object.new.extend(Liar))

def sort(value) = case value when Heir then :heir when Comparable then :comparable else :neither end
p sort(Heir.new), sort(1), sort([])
def Heir.===(value) = Array === value
p sort(Heir.new), sort(1), sort([])

def ends(list) = [list.first, list.last, list.push(3), list.to_s.to_s, list.map(&:succ)]
p ends([]), ends([1, 2]), (ends([].freeze) rescue $!.class)
class Array
  def first = :first
  def last = :last
  def push(_) = :push
end
class String
  def to_s = "mine"
end
class Symbol
  def to_proc = ->(_) { self }
end
p ends([1, 2])

class Point
  attr_accessor :x, :y
end
point = Point.new
point.y = 1
point.x = 2
def point.extra = nil
tagged = [1].tap { it.instance_variable_set(:@tag, 1) }
copies = -> { [point.freeze, point.dup, tagged, [1].freeze, { a: 1 }.compare_by_identity, Hash.new(5)].map { it.dup } }
show = lambda do
  first, second, list, frozen, table, defaulted = copies.call
  p first.frozen?, first.respond_to?(:extra), second.instance_variables, second.x, list.instance_variables
  p frozen, frozen.frozen?, table.compare_by_identity?, defaulted[0]
end
show.call
Point.class_eval { def initialize_copy(_) = @x += 10 }
Array.class_eval { def initialize_copy(_) = self << :copied }
show.call
