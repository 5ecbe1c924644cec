# Taking records apart, and testing classes, where the optimizer answers from its model.
Pair = Struct.new(:left, :right)
Circle = Data.define(:radius, :name)
Checked = Data.define(:value) do
  def initialize(value:) = super(value: Integer(value))
end
class Plain
  def visible = 1
  protected def guarded = 2
  private def hidden = 3
end

def describe(value)
  case value
  in Circle(radius: 0) then "dot"
  in Circle(radius:, name: String => name) then "#{name} #{radius}"
  in Pair[left, nil] then "half #{left}"
  in Pair(left:, missing:) then "never"
  in Pair(left:, **rest) then "#{left} #{rest}"
  in { value: } then "checked #{value}"
  in Plain then "plain"
  else "other"
  end
end

def abilities(value)
  [value.respond_to?(:visible), value.respond_to?(:guarded), value.respond_to?(:hidden), value.respond_to?(:later)]
end

values = [Circle.new(0, "a"), Circle.new(1.5, "b"), Circle.new(2, :c), Pair.new(1), Pair.new(1, 2), Checked.new("7"),
          Plain.new, nil, 4, { value: 1 }]
4.times do |round|
  puts values.map { |value| describe(value) }.join(", ")
  p values.map { |value| abilities(value).count(true) }
  pair, circle = Pair.new(round, [round]), Circle.new(round * 0.5, "c")
  p pair.to_a, pair.to_h, pair.deconstruct_keys([:right, :right]), pair.deconstruct_keys([:right, :none]),
    pair.deconstruct_keys([:left, :right, :left]), pair.deconstruct_keys(nil), pair.to_h { |key, value| [value, key] }
  p circle.with(name: round), circle.with.equal?(circle), circle.with(radius: 1.0).frozen?, Checked.new(1).with(value: "12")
  p((circle.with(depth: 1) rescue $!.message))
  pair.to_a << 1
  p pair.to_a.size
  case round
  when 0 then values << Class.new(Plain).new << Class.new(Pair).new(8) << Pair.new(9).extend(Comparable)
  when 1 then Plain.class_eval { public :hidden; def later = 4 } && Plain.send(:private, :visible)
  when 2
    Pair.class_eval { def deconstruct = [:redefined, nil] }
    NilClass.class_eval { def respond_to_missing?(name, _) = name == :later }
  end
end
