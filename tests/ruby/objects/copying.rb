class Box
  @@made = 0
  attr_accessor :items

  def self.label = :box
  def initialize = @items = []
  def initialize_copy(original) = @items = original.items.dup
  def made = @@made += 1
end

box = Box.new
def box.special = true
box.instance_variable_set(:@late, 1)
id = box.object_id
box.freeze

p box.dup.frozen?, box.clone.frozen?, box.clone(freeze: false).frozen?
p box.dup.respond_to?(:special), box.clone.special, box.dup.instance_variables
p box.dup.items.equal?(box.items), box.dup.object_id == id, box.singleton_class.frozen?

Crate = Box.dup
p Crate.name, Crate.label, Crate.new.made, Crate.new.made, Box.new.made, Crate.instance_method(:made).owner

anonymous = Module.new
anonymous.const_set(:Inner, Class.new)
anonymous.set_temporary_name("temporary<1>")
p anonymous::Inner
Named = anonymous
p anonymous::Inner
