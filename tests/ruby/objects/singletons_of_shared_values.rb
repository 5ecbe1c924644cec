# frozen_string_literal: true

def outcome
  yield
  :allowed
rescue TypeError, FrozenError => error
  error.class
end

["literal", -"made #{1}", { +"key" => 1 }.keys[0], "own".dup.freeze, +"literal", 2**70].each do |value|
  p [
    outcome { value.singleton_class },
    outcome { value.extend(Comparable) },
    outcome { value.instance_eval("def one = 1") },
    outcome { value.define_singleton_method(:two) { 2 } },
    outcome { value.instance_eval { self } }
  ]
end
