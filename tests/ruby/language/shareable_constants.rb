Pair = Struct.new(:left, :right)
ORIGINAL = [+"text"]

# shareable_constant_value: literal
TABLE = {name: ["a", "b#{1}"]}
NUMBER = 1 + 2
p [TABLE, TABLE[:name], *TABLE[:name]].map(&:frozen?)
begin
  LOOSE = Object.new
rescue StandardError
  p defined?(LOOSE)
end

# shareable_constant_value: experimental_copy
COPY = ORIGINAL
p [COPY[0], ORIGINAL[0]].map(&:frozen?)

# shareable_constant_value: experimental_everything
Object::PAIR ||= Pair.new(Object.new.tap { it.instance_variable_set(:@list, []) }, String)
p [PAIR, PAIR.left, PAIR.left.instance_variable_get(:@list), String].map(&:frozen?)

# shareable_constant_value: none
PLAIN = []
p PLAIN.frozen?
