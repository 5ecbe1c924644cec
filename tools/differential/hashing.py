"""Reads and writes of Hashes that may be one and the same, and that change between a read and the write after it.

It aims at searches that are shared or remember where a key was, and at Hashes that are never allocated.
"""

from tools.differential.grammar import Grammar, Rule

_PRELUDE = """\
$VERBOSE = nil
Key = Struct.new(:part)
class Table < Hash
  def default(key = nil) = 50
end

def table(round)
  case round % 12
  in 0 | 1 | 2 then Hash.new(0).update(a: 1, b: 2)
  in 3 then Hash.new(0).update(20.times.to_h { [it, it] }, a: 1)
  in 4 then Hash.new { |hash, key| hash[key] = hash.size }.update(b: 2, a: 1)
  in 5 then Hash.new(0).update(z: 0, a: 1, "s" => 3, b: 2).tap { it.delete(:z) }
  in 6 then Hash.new(0).update(7.times.to_h { [it, it] }, a: 1)
  in 7 then Hash.new(0).update(a: 1.5, b: 2**62 - 1, 1 => 2, 1.0 => 3)
  in 8 then Hash.new(0).update(a: 1, b: 2).compare_by_identity
  in 9 then Table[a: 1, b: 2]
  in 10 then { a: 1, b: 2 }
  in 11 then Hash.new(0).update(a: 1, b: 2).freeze
  end
end

def options(a: 5, b: 6, **others) = a + b + others.size
def positional(table) = (table[:seen] = 1; table.size)
"""

# It may call itself, so it is compiled on its own.
_CASE = """\
def case#K(first, second, key, round)
  return case#K(first, second, key, -round) if round < 0
  own = { a: round, b: 2 } # if own
  name = +"s" # if name
  total = 0
  2.times { |i| M }
  [total,
   own, # if own
  ]
end
14.times do |round|
  first = table(round)
  second = round.even? ? first : table(round / 3)
  result = (case#K(first, second, [:a, :b, :c, 1][round % 4], round) rescue $!.class)
  puts "#K #{round} #{result} #{first} #{second}"
end
"""

_INTEGERS = [
    *["H.fetch(Y, I)", "H.fetch(Y) { I }", "(H[Y] || I)", "(H.delete(Y) || 0)", "(H.key?(Y) ? I : I)", "(S; I)"],
    *["(S; I)", "(I + I)", "(H[Y] += I)", "(H[Y] ||= I)", "H.sum { |_, each| each + I }", "H.dig(Y).to_i"],
    *["options(**H)", "options(a: I, **H)", "options(**H, b: I)", "positional(a: I)", "positional(**H)"],
    *["(case H; in { a: 1, b: } then b; in { a:, **rest } then rest.size; else 0 end)", "H.count { |key, _| H[key] }"],
    *["H.values_at(Y, Y).compact.size", "H.merge(Y => I).size", "{ Y => I, Y => I }.size", "{ **H, a: I }[:a]"],
    *["(H == H ? 1 : 0)", "H.keys.index(Y).to_i", "H.transform_values { it + I }.fetch(Y, 0)"],
]
_STATEMENT_LEAVES = ["H[Y] += 1", "H[Y] += I", "H[Y] = I", "total += I", "H.delete(Y)", "H[Y] ||= I"]
_STATEMENTS = [
    *["H[Y] += I", "H[Y] += I", "H[Y] += (S; 1)", "H[Y] += (S; 1)", "total += I", "S; S", "H[key] = H[key] + I"],
    *["H[key] = I unless H.key?(key)", "if H.key?(key) then S; H[key] += 1 else H[key] = I end", "H.store(Y, I)"],
    *["total += H[key]; S; H[key] = total % 99", "H.clear", "H.shift", "H.rehash", "H.replace(H)", "H.update(H)"],
    *["12.times { H[it + 30] = it }", "H.delete_if { |_, each| each == I }", "H.default = I", "H.freeze if i == 1"],
    *["H.compare_by_identity if round == 2", "name << 't'", "key = Y", "own = H", "own = H.dup", "first = H"],
    *[
        "H.each { |key, each| total += each; S }",
        "H.each_key { |key| H[key] += I }",
        "H.each { break }",
    ],
    *["begin; S; rescue RuntimeError, NoMethodError; total += 1000; end", "GC.start(full_mark: false) if round == 3"],
]

GRAMMAR = Grammar(
    _PRELUDE,
    [_CASE],
    {
        "M": Rule(["S", "S; S"], depth=3),
        "S": Rule(_STATEMENT_LEAVES, _STATEMENTS),
        "I": Rule(["1", "i", "round", "H[Y]", "H[:a]", "H.size"], _INTEGERS),
        "H": Rule(["first", "first", "first", "second", "own"]),
        "Y": Rule(["key", "key", "key", ":a", ":b", ":c", "i", "name", "1.0", "Key.new(i)", "[i]", "nil"]),
    },
    fewest_nodes=10,
)
