# One site reads a variable from objects that keep it in a slot, or beside their slots, at every position.

module Counting
  def count = @count
end

class Slotted
  include Counting

  def start = @count = 10
end

class Loose
  def count = @count
end

def padded(object, extra_count)
  extra_count.times { |index| object.instance_variable_set(:"@extra#{index}", index) }
  object
end

counts = (0..3).to_a.repeated_permutation(2).map do |before, after|
  loose = padded(Loose.new.extend(Counting), before).tap { it.instance_variable_set("@COUNT".downcase, 20) }
  plain = padded(Object.new.extend(Counting), before).tap { it.instance_variable_set("@COUNT".downcase, 30) }
  slotted = padded(Slotted.new, after).tap(&:start)
  [loose, plain, slotted, plain, Slotted.new].map(&:count)
end
p counts.uniq
