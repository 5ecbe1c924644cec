require_relative "true_class"
require_relative "kernel"

p true + 2, true <=> true, true <=> 1, true.kind
p scaled(3), scaled(3, by: 1.5), Kernel.scaled(2, by: 4)
p given, given {}, Kernel.given {}
p Object.new.respond_to?(:scaled), nil.sealed?, (+"text").sealed?
