"""Counted loops over Arrays of Floats or Integers that may be aliases, shared, frozen, short, or hold one odd item.

It aims at vector loops, unrolling, and at the stores that skip the write barrier.
"""

from tools.differential.grammar import Grammar, Rule

# This and each case may call themselves, so they are not inlined: each is compiled once, and is entered in every round.
_INPUTS = """\
def KIND_inputs(round)
  return KIND_inputs(-round) if round < 0
  a, b, c = KINDs(round), KINDs(round + 5), KINDs(round + 11)
  whole = KINDs(round, 600)
  case round % 7
  when 1 then b = a
  when 2 then c = a
  when 3 then a, b = whole[0, 500], whole[1, 500]
  when 4 then c.pop(round)
  when 5 then b.freeze if round > 7
  end
  [a, b][round % 2].__send__(STORE, 5 + round * 7 % 23, odd_KINDs[round]) unless b.frozen?
  GC.start(full_mark: false) if round % 5 == 0
  [a, b, c, whole]
end
"""

_PRELUDE = f"""\
$VERBOSE = nil
STORE = "[]=".reverse.reverse.to_sym # unknown to the compiler, so that the odd items are not predicted
def odd_floats = [*[1.5] * 7, 0.0, -0.0, 1e-300, 1e38, Float::INFINITY, Float::NAN, 1e-38, 3, nil]
def odd_integers = [*[7] * 7, 0, 2**31, -(2**31) - 1, 2**52 + 1, 2**62 - 1, -(2**62), 2**64, 0.5, nil]

def floats(seed, size = 40) = Array.new(size) {{ |i| ((i + seed) * 37 % 41 - 15) * 0.3 }}
def integers(seed, size = 40) = Array.new(size) {{ |i| (i + seed) * 37 % 41 - 15 }}

{_INPUTS.replace("KIND", "float")}
{_INPUTS.replace("KIND", "integer")}
def report(number, round, result, inputs)
  GC.start(full_mark: false) if round % 5 == 0
  a, b, c, whole = inputs
  arrays = "#{{a.first(45)}} #{{b.first(45)}} #{{c}} #{{whole.first(45).inspect.sum}}"
  puts "#{{number}} #{{round}} #{{result.inspect}} #{{arrays}}"
end
"""

_CASE = """\
def case#K(a, b, c, n, k)
  return case#K(a, b, c, -n, k) if n < 0
  rows = Array.new(40) { |row| row.odd? ? a : c } # if rows
  grid = [a, b, c] # if grid
  total = last = t = a[1]
  count = 0
  made = %s
  [total, last, count, made]
end
16.times do |round|
  a, b, c = inputs = %s_inputs(round)
  report(#K, round, (case#K(a, b, c, 30 + round %% 5, round %% 6 - 1) rescue $!.class), inputs)
end
"""

_LOOPS = [
    *["n.times { |i| B }", "(4...n).each { |i| B }", "4.upto(n) { |i| B }", "n.downto(4) { |i| B }"],
    *["c.each_index { |i| break if i > 50; B }", "c.each_with_index { |t, i| break if i > 50; B }"],
    *["k.step(n, 2) { |i| B }", "1.step(n, k.abs + 1) { |i| B }", "(k..n + 9).each { |i| B }"],
    *["begin i = 3; while (i += 1) < c.size && i < 50 do B end end", "begin i = n; until i <= k do i -= 1; B end end"],
    *["Array.new(n) { |i| B; E }", "c.map { |t| i = 6; E }", "3.times { |k| 5.upto(n) { |i| B } }"],
    "begin i, j = 4, n + 5; while i < j do i += 1; j -= 1; A[i], A[j] = A[j], E end end",
]

_STATEMENTS = [
    *["S if C", "if C then S else S end", "S; S", "t = E; S", "if C then S elsif C then S end"],
    *["next t if C; S", "raise 'no' if E == 12; S", "S unless C", "S; break if E == 9"],
    *["u = A[i]; L; A[i] = u", "u = t = E; L; total += u", "u = E; if C then L end; last = u", "u = E; L; t = u; S"],
]
# Inner loops, which count in `m` and leave their result in `u`.
_INNER_LOOPS = [
    *["(k + 9).times { |m| U }", "3.times { |m| U }", "(-1..1).each { |m| U }", "i.upto(n) { |m| U }"],
    *["b.each_with_index { |w, m| break if m > 20; u += w + W }", "(i % 5).times { |m| U }", "n.downto(k) { |m| U }"],
    "float: b.each_with_index { |w, m| break if m > 20; u += w * W }",
    *["begin m = 0; while (m += 1) < 12 do break if u > 40; U end; count += m end"],
    *["begin m = 0; until u.abs < 2 || (m += 1) > k + 9 do U end end", "12.times { |m| U; break u = W if D }"],
]
_INNER_STATEMENTS = [
    "u += W",
    "float: u += W * W",
    "u += W * m",
    "u = W - u",
    "u = W if W > u",
    "u += W if D",
    "u = [u, W].min",
]
_SIMPLE_STATEMENTS = [
    *["A[X] = E", "A[i] = E", "A[i] = E", "A[X] += E", "A[i] = A[X]", "A[i], A[X] = E, E", "A[i] = t = E"],
    *["A[i] = A[i - 1] + (E)", "A[Y] = E", "A[Y] += E", "A[i], A[Y] = A[Y], A[i]", "rows[i][Y] = E"],
    *["a[Y] = V; total += a[X]", "A[X] = V; total += A[Y]", "b[Y] += V; last += b[Y]"],
    *["total += E", "total -= E", "last = E", "count += 1", "count += i", "t = E; total = t if t > total"],
]

_VALUES = [
    *["V + V", "(V - V)", "float: (V) * (V)", "(C ? V : V)", "-(V)", "(V).abs", "(V) * 3", "[V, V].max", "(V + i)"],
    *[
        "float: (V) / (V)",
        "float: Math.sqrt((V).abs)",
        "float: (V) * 1e-20",
        "float: (V) * 1e20",
        "float: (V).floor.to_f",
    ],
    *[
        "integer: ((V) & (V))",
        "integer: ((V) ^ (V))",
        "integer: ((V) >> 1)",
        "integer: ((V) % 7)",
        "integer: ((V) << 31)",
    ],
    "integer: ((V) & 0x7fff_ffff) * (V)",  # a square in a loop would grow too long to compute
    *["integer: ((V) >> k)", "integer: (V) / 3", "integer: A[(V) & 31]", "integer: ((V) + 0x3fff_ffff_ffff_ffe0)"],
]

GRAMMAR = Grammar(
    _PRELUDE,
    [_CASE % ("F", "float"), _CASE % ("I", "integer")],
    {
        "F": Rule(_LOOPS, tag="float"),
        "I": Rule(_LOOPS, tag="integer"),
        "B": Rule(
            [*["S"] * 4, "u = A[i]; L; c[i] = u", "u = a[i]; L; total += u", "a[Y] = c[i]; c[i] += a[Y]"], depth=2
        ),
        "S": Rule(_SIMPLE_STATEMENTS, _STATEMENTS),
        "L": Rule(_INNER_LOOPS, depth=1),
        "U": Rule(_INNER_STATEMENTS, ["U; U", "next if D; U", "if D then U else U end"]),
        "W": Rule(["A[m]", "A[i + m]", "A[m - i]", "A[i - m]", "rows[m][i]", "rows[i][m]", "A[i]", "u / 2", "(t + m)"]),
        "D": Rule(["W > 0", "W < W", "m.odd?", "m > i", "u > 9", "k > 1", "A[m]"], depth=0),
        "E": Rule(["V"], depth=2),
        "V": Rule(["A[i]", "A[i]", "A[X]", "A[X]", "t", "rows[i][k]", "A[9]", "float: 0.5", "integer: 2"], _VALUES),
        "C": Rule(
            ["V > 0", "V < V", "V == V", "V >= V", "i.odd?", "i > 9", "k > 1", "V > 0 && V < 4", "A[X]"], depth=0
        ),
        "A": Rule(["a", "a", "b", "b", "c", "grid[k & 1]"]),
        "Y": Rule(["9", "k", "i * 7 % 31", "i / 2", "count & 15", "2 * i - 9"]),
        "X": Rule(["i", "i - 1", "i + 1", "i + k", "i - k", "i - 4", "i + 4", "i - 3", "n - i", "n + k - i"]),
    },
    fewest_nodes=8,
)
