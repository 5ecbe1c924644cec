kept = Object.new
weak = ObjectSpace::WeakMap.new
weak[kept] = :kept
finalized = 0
count = proc { finalized += 1 }
1000.times do
  object = Object.new
  weak[object] = :dropped
  ObjectSpace.define_finalizer(object, count)
end
GC.start

# A stale word on the stack may keep a few alive.
p weak[kept], weak.size < 100, finalized > 900

keys = ObjectSpace::WeakKeyMap.new
key = +"key"
keys[key] = 1
p keys["key"], keys.getkey("key").equal?(key), keys.delete("key"), keys.key?(key)

ObjectSpace.define_finalizer(kept, proc { puts "finalized at exit" })
