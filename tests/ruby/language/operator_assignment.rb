class Box
  attr_accessor :value

  def initialize = @slots = Hash.new(0)
  def [](*key) = @slots[key]

  def []=(*key, value)
    @slots[key] = value
    :ignored
  end

  def bump = self.hidden += 1

  private

  def hidden = 1

  def hidden=(value)
    p value
  end
end

box = Box.new
p(box.value ||= 1)
p(box.value &&= box.value + 1)
p(box.value *= 5)
p(box[1, 2] += 3)
key = [1, 2]
p(box[*key] += 3)
p(box[*key] = 9)
p key
p box.bump
nothing = nil
p(nothing&.value += raise)
p(nothing&.value = raise)
p(nothing&.value&.size)

Limit ||= 5
Box::Limit ||= 6
::Other ||= 7
p [Limit, Box::Limit, Other]
$count ||= 0
$count += 1
@total &&= raise
p [$count, @total, defined?(@total)]

class Box
  @@made ||= 0
  @@made += 1
  class << self
    def made = @@made
  end
end
p Box.made

outer = nil
2.times { outer ||= []; outer += [1] }
p outer
