require "crossing"

def show
  p yield
rescue => error
  p [error.class, error.message, error.backtrace[0][/\w+\.rb:\d+/]]
end

values = [nil, false, 2**70, 1e300, :a, +"text", "é".encode("UTF-16LE"), [1], { a: 1 }, Hash.new { 1 }, 1..3, Time.at(0), $stdout]
show { values.map { |value| Crossing.same(value).equal?(value) || value.is_a?(Float) } }
show { Crossing.name_of(1).equal?(Crossing::NAMES[1]) }
show { [Crossing.table_sum, Crossing::TABLE << 4, Crossing.table_sum] }
show { [Crossing.words("a bé c"), Crossing.fibonacci(20), Crossing::MEMO.size, Crossing::MEMO.clear, Crossing.fibonacci(5)] }
show { [Crossing.count, Crossing.instance_variable_set(:@calls, 10), Crossing.count, Crossing.calls] }
show { Crossing.halves([0.0, -0.0, 1.5, -3.25, 1e-70, 1e70, 1e300, 7, Float::INFINITY]) }
show { Crossing.fresh }
show { Crossing.procedure.call }
show { [Crossing.describe([1, "a"]), Crossing.describe({ a: 1 }), Crossing.describe(Time.at(0).utc)] }
show { [Crossing.kind([]), Crossing.kind(Class.new(Array).new), Crossing.kind(1)] }
show { [Crossing.rest(1), Crossing.rest(1, 2, 3, { a: 1 }, key: 4, other: 5), Crossing.method(:rest).parameters] }
show { Crossing.cycle.then { |list| [list[0].equal?(list), list[1][:self].equal?(list)] } }

text, list, table, point = +"caf", [1, 2.5], { a: 1, b: 2 }, Crossing::Point.new(3, 4)
show { Crossing.change(text, list, table, point).equal?(list) }
show { [text, list, list.frozen?, list[2].equal?(text), point.x.equal?(list)] }
show { Crossing.change(text, list, table, point) }
show { text }
show { [].then { |shared| Crossing.push_twice(shared, shared) } }

list = [0]
show { Crossing.fail_late(list) }
show { list }
table = Hash.new(5).update(a: 1, b: 2)
show { table.each { Crossing.double_values(table) }.then { [table, table.default] } }

account = Crossing::Account.new($stdout)
show { [account.deposit(3).deposit(4).equal?(account), account.balance, account.instance_variables, account.log] }
show { account.twin.then { |twin| [twin.class, twin.owner.equal?($stdout), twin.log] } }
show { account.freeze.deposit(1).balance rescue $!.class }

GC.compact
show { Crossing.name_of(2).equal?(Crossing::NAMES[2]) }
GC.stress = true
result = [Crossing.fresh, Crossing.change(+"a", [2**70, "b"], { a: 1, b: 2 }, Crossing::Point.new(0, 1))]
GC.stress = false
show { result }
