# The core's methods report the keywords that CRuby's do, which test doubles check.
[
  Time.method(:now), Time.method(:at), Dir.method(:glob), Marshal.method(:restore), [].method(:sample),
  Kernel.method(:Integer), Queue.new.method(:shift), SizedQueue.new(1).method(:<<), [].method(:push),
  Struct.new(:x).instance_method(:x=), ObjectSpace.method(:garbage_collect)
].each { p [it.name, it.arity, it.parameters] }
