require "objspace"

p [1, nil, :name].map { ObjectSpace.memsize_of(it) }
p ObjectSpace.memsize_of(Object.new).between?(8, 100)
p ObjectSpace.memsize_of("x" * 100_000).between?(100_000, 200_000)
p ObjectSpace.memsize_of(Array.new(10_000)).between?(80_000, 160_000)
p ObjectSpace.memsize_of(["x" * 100_000]) < 1000

Sized = Class.new(String)
kept = Array.new(3) { Sized.new("x") << "y" * 10_000 }
p ObjectSpace.memsize_of_all(Sized) == kept.sum { ObjectSpace.memsize_of(it) }
