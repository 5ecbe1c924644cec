a, b = 1, 2
a, b = b, a
p [a, b]
a, b, c = 1, 2
p [a, b, c]
a, *b, c = 1, 2, 3, 4
p [a, b, c]
a, *b, c, d = [1, 2].itself
p [a, b, c, d]
a, *, c = 1, 2, 3, 4
p [a, c]
*, c = [1, 2, 3].itself
p c
a, (b, *c), d = 1, [2, 3, 4], 5
p [a, b, c, d]
a, = 7
p a
*a = nil
p a
a, b = *nil
p [a, b]
a = [1, 2]
a, b = a
p [a, b]
p((a, b = 3, 4))
p((a, b = 5))

pair = Object.new
def pair.to_ary = [:left, :right]
a, b = pair
p [a, b]
def pair.to_ary = 1
begin
  a, b = pair
rescue TypeError => error
  puts error.message
end

def noted(value) = value.tap { p value }
list = [0, 0]
noted(list)[noted(0)], noted(list)[noted(1)] = noted(:a), noted(:b)
p list
list[1], list[0] = list
p list

@one, $two, Three = 1, 2, 3
p [@one, $two, Three]

for x, (y, z) in [[1, [2, 3]], [4, [5, 6]]]
  p x + y + z
end
p x
for first, *others in [[1, 2, 3]] do p [first, others] end
p(for i in 1..5 do break i * 2 if i == 3 end)
for *all in [[1, 2]] do p all end
