# Short Arrays are rotated and overwritten in other ways than long ones.

(0..18).each do |length|
  items = Array.new(length) { it }
  rotated = (-20..20).map { |count| items.dup.rotate!(count) }
  p rotated == (-20..20).map { |count| Array.new(length) { items[(it + count) % length] } }
end

old = Array.new(6, 0)
GC.start
old[1, 3] = [1, "young" * 2, 3]
old[4, 2] = [4, 5]
GC.start(full_mark: false)
p old

store = old.method(:[]=)
p store.call(7, :far), store.call(-1, :last), store.call(0, 2, [8, 9]), store.call(0, 2, [7]), store.call(1..2, 6), old
[[-99, 1], [0, -1, [1]], [0]].each { p((store.call(*it) rescue $!.message)) }
old.freeze
[[0, 1], [0, 1, [1]]].each { p((store.call(*it) rescue $!.class)) }
