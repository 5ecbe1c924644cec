# A variable that is an operand keeps the value that it had when its turn came.
a = 1
p a + (a = 10)
p [a, a += 1, a]
change = -> { a = 100 }
a = 1
p a + change.call
a = 1
a += change.call
p a
a = 1
p({ a => change.call, last: a })
a = 1
p a..change.call
a = [1]
a[0] = (a = [2]; 3)
p a
a = "x"
p "#{a}#{a = "y"}#{a}"

def show(*list, **keywords) = p([list, keywords])
list = [1, 2]
show(*list, list.pop)
list = [1, 2]
show(*list, k: list.pop)
list = [1, 2]
show(*list, &(list.pop; nil))
a = 1
show(a, k: a, j: (a = 2))
table = { k: 1 }
show(**table, &(table.clear; nil))

# A variable that is the destination keeps its value until the expression is complete.
x = 1
x = nil || x
p x
x = (2 && x)
p x
x = [0, *x, x]
p x
x = begin 5 ensure p x end
x = while true
      begin break 6 ensure p x end
    end
begin
  x = [*1, raise("stop")]
rescue RuntimeError
  p x
end
x = x.succ.then { |next_one| next_one + x }
p x
