# A `to_json` that the program gives to a built-in class is used inside containers too.
require "json"

class Range
  def to_json(*) = to_a.to_json
end

class Symbol
  def to_json(*) = %(":#{self}")
end

puts JSON.generate([1..2, :a, { b: :c }]), [1..2].to_json, JSON.pretty_generate(1..2)
