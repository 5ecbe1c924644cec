"""Objects that only a local, a closure, a Fiber or an old container holds, while the collector runs.

It aims at lifetimes: whatever Ruby can still reach must stay whole, and stay in a WeakMap.
"""

from tools.differential.grammar import Grammar, Rule

_PRELUDE = """\
class Holder
  attr_accessor :held
  def initialize(held = nil) = @held = held
  def inspect = "holder of #{held.inspect}"
end
# Its variable is predicted to be a Float, so a binary keeps it in a raw slot.
class Gauge
  def initialize = @level = 0.5
  def fill = tap { 9.times { @level += 0.25 } }
  def holding(held) = tap { instance_variable_set("level@".chars.rotate(-1).join, held) }
  def inspect = "gauge of #{@level.inspect}"
end
Cell = Struct.new(:held)
Value = Data.define(:held)
WATCHED = ObjectSpace::WeakMap.new
OLD_HOLDER, OLD_LIST, OLD_TABLE, LONG_LIST = Holder.new, [nil], {}, [nil] * 3000
LONG_TABLE = 3000.times.to_h { [it, nil] }

def watch(object) = WATCHED[$key += 1] = object
def overwrite_stack(depth) = depth == 0 ? 0 : [depth.to_s, overwrite_stack(depth - 1)].size
def collect(full_mark)
  overwrite_stack(20)
  GC.start(full_mark:)
  50.times { [Holder.new(+"other"), { other: it }] }
end
def passing(_held) = yield
def keywords(**_held) = yield
$key = 0
"""

_SHOW_PLACES = "seen << [OLD_HOLDER, OLD_LIST, OLD_TABLE, LONG_LIST[1700], LONG_TABLE[1700], @held, $held]"

# `key` names the object in the WeakMap, so that the check itself does not hold it.
_CASE = """\
def case#K(round)
  key = $key + 1
  seen = []
  H
  seen
end
3.times { |round| puts "#K #{round} #{case#K(round)}" }
"""

# The method that stores may call itself, so it is not inlined, and its dead frame does not keep the object alive.
_STORING_CASE = """\
def store#K(round)
  return store#K(-round) if round < 0
  P = W
  nil
end
""" + _CASE.replace("  H\n", f"  store#K(round); B; {_SHOW_PLACES}\n")

_HOLDINGS = [
    *["N = W; B", "N = W; B", "N = W; B; seen << N", "N, _ = W, 1; B", "passing(W) { B }", "keywords(held: W) { B }"],
    *["[W].each { |N| B }", "W.then { |N| B }", "N = (held = W; -> { held }); B; seen << N.call", "W => N; B"],
    *["N = Fiber.new { held = W; Fiber.yield; held }; N.resume; B; seen << N.resume", "->(N = W) { B }.call"],
    *["N = Enumerator.new { |out| held = W; out << 1 << held }; N.next; B; seen << N.next", "seen << [W, (B; 1)]"],
    *["begin; raise KeyError.new(key: W); rescue; B; seen << $!.key; end", "N = (held = W; binding); B"],
    *["seen << -> do return W; ensure; B; end.call", "N = W.method(:itself); B; seen << N.call"],
    *[f"P = W; B; {_SHOW_PLACES}"] * 2,
]
_WRAPPERS = [
    *["Holder.new(W)", "[W]", "{ held: W }", "Cell.new(W)", "Value.new(W)", "[1.5, W].dup", "{ [W] => 1 }"],
    *["Hash.new(W)", "Gauge.new.fill.holding(W)", "{ held: W }.merge(more: 1)", "[*1..20].push(W)"],
]
_OBJECTS = [
    *[
        "Holder.new(round)",
        '"text #{round}"',
        "[round, 0.5]",
        "{ round: }",
        "Cell.new(round * 1e200)",
        "'x' * (40 + round)",
    ]
]
_PLACES = ["@held", "$held", "OLD_HOLDER.held", "OLD_LIST[0]", "OLD_TABLE[0]", "LONG_LIST[1700]", "LONG_TABLE[1700]"]
_BETWEEN = [
    *["G; G", "2.times { G }", "(G if round > 0)", "begin; Integer('z'); rescue; G; end", "Fiber.new { G }.resume"],
    *["N = 0.5; N += 1 while N < 9; G", "Thread.new { G }.join", "seen << (round == 2 ? 2**62 : 1) * 4; G"],
]

GRAMMAR = Grammar(
    _PRELUDE,
    [_CASE, _CASE, _STORING_CASE],
    {
        "H": Rule(_HOLDINGS, depth=3),
        "W": Rule(["watch(O)"], _WRAPPERS),
        "O": Rule(_OBJECTS),
        "P": Rule(_PLACES),
        "B": Rule(["G; seen << WATCHED[key].inspect"], depth=2),
        "G": Rule(["collect(false)", "collect(false)", "collect(round == 1)"], _BETWEEN),
    },
    fewest_nodes=5,
)
