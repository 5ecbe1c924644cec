# Long strings share their bytes, and a change to one must never show in another.
text = "abcdefghij" * 30
copy = text.dup
tail = text[20..]
head = text[0, 200]
text.setbyte(25, 33)
head << "!"
tail.chop!
tail << "?"
p text[20, 10], copy[20, 10], tail[0, 10], tail[-3..], head[-3..], copy[198, 5], copy[-3..]

other = String.new.replace(copy)
copy.upcase!
p other[0, 5], copy[0, 5]

table = { other => 1 }
other.clear
p table.keys[0].size, table["abcdefghij" * 30]

queue = "é" + ("x" * 300)
p queue.slice!(0, 1), queue.ascii_only?, queue.size
queue.slice!(0, 290)
queue << "yz"
p queue

twice = +"ab"
5.times { twice << twice }
twice[1, 0] = twice
p twice.size, twice[0, 6], twice.concat(twice, twice).size

literals = Array.new(2) { "literal" }
literals[0] << "!"
p literals

interned = Array.new(3000) { |number| -"key #{number}" }.each_slice(100).map(&:first)
GC.start
p(interned.all? { |string| (-string.dup).equal?(string) })
