"""Long Arrays and Strings that are copied, sliced and edited between collections, and hold young objects.

It aims at shared buffers and the write barrier.
"""

from tools.differential.grammar import Grammar, Rule

_PRELUDE = """\
def fresh(seed) = [+"s#{seed}", seed * 1e100, [seed], 2**70 + seed, seed, seed * 0.5][seed % 6]
def list(seed) = Array.new([300, 700, 20, 2100][seed % 4]) { fresh(it + seed) }
def numbers(seed) = Array.new([300, 700, 20, 2100][seed % 4]) { (it + seed) * 0.5 }
def text(seed) = Array.new([300, 700, 20, 2100][seed % 4]) { "abcdé"[(it + seed) % (4 + seed % 2)] }.join
def collect = (GC.start(full_mark: false); 40.times { fresh(it + 900) })
def digest(value) = value && value.inspect.then { [value.size, it.sum, it[0, 24], it[-24..]] }
"""

_CASE = """\
def case#K(a, b, c, round)
  2.times do |i|
    %s
  end
rescue FrozenError, IndexError, NoMatchingPatternError => error
  error.class
ensure
  collect
  puts "#K #{round} #{[a, b, c].map { digest(it) }}"
end
4.times { |round| case#K(%s, round) }
"""

_PARTS = [
    *["A.dup", "A.clone", "A[1..]", "A[0...-1]", "A[X, 280]", "A[X..]", "A[-290..]", "A + A[0, 3]", "A"],
    *[
        "list: A.drop(X)",
        "list: A.take(290)",
        "list: A.last(280)",
        "list: [*A]",
        "list: Array.new(A)",
        "list: A.rotate",
    ],
    *["list: (A => [_, *rest]; rest)", "list: ->(*all) { all }.call(*A)", "list: A.each_slice(270).first"],
    *["text: A.b.force_encoding('UTF-8')", "text: String.new(A)", "text: A.chop", 'text: "#{A}"', "text: A[/b.*/]"],
]
_EDITS = [
    *["A = (P) || A", "A = (P) || A", "A = (P) || A", "A.replace((P) || A)", "A << V", "A[X] = V", "A[-1] = V"],
    *[
        "A.insert(X, V)",
        "A.slice!(X, 4)",
        "A.slice!(0, 2)",
        "A.reverse!",
        "A.clear if round == 3",
        "collect",
        "collect",
    ],
    *["A.concat(A[0, 9])", "A[X, 2] = A[0, 5]", "A.freeze if round == 2", "A.prepend(V)", "GC.start if round == 1"],
    *[
        "list: A.shift",
        "list: A.pop",
        "list: A.shift(3)",
        "list: A.pop(30)",
        "list: A.fill(V, X, 3)",
        "list: A.rotate!",
    ],
    *["list: A.delete_at(X)", "list: A.map! { it }", "list: A.compact!", "list: A.unshift(A.pop)", "list: A[0] = A[X]"],
    *["list: 280.times { |at| A[at] = A[at + 1] }", "list: A.each_index { |at| A.shift if at == 5 }"],
    *["text: A.chop!", "text: A.upcase!", "text: A.sub!('b', 'xy')", "text: A.tr!('a', 'z')", "text: A.succ!"],
]

GRAMMAR = Grammar(
    _PRELUDE,
    [
        _CASE % ("L", "list(round), list(round + 1), []"),
        _CASE % ("L", "numbers(round), numbers(round + 1), list(round)"),
        _CASE % ("T", "text(round), text(round + 1), +''"),
    ],
    {
        "L": Rule(["S; S; S; S; S; S"], tag="list"),
        "T": Rule(["S; S; S; S; S; S"], tag="text"),
        "S": Rule(["collect", *_EDITS]),
        "P": Rule(_PARTS),
        "A": Rule(["a", "a", "b", "c"]),
        "X": Rule(["1", "i", "round", "7", "19", "260"]),
        "V": Rule(["'v'", "list: fresh(i + round)", "list: fresh(round + 2)", "list: 0.25", "text: 'é'"]),
    },
)
