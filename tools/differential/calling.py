"""Every shape of parameters against every shape of arguments, through each way to call.

The optimizer binds arguments at build time, apart from the runtime's own binding, and the two must agree.
"""

import re
from itertools import product

from tools.differential.grammar import Grammar, Rule

_PRELUDE = """\
$VERBOSE = nil

class Listlike
  def to_ary = [7, 8]
  def to_a = [9]
  def to_hash = { k: 6 }
  def inspect = "listlike"
end

def each_input(number, body)
  [1, 2, [3, 4], { k: 5 }, nil, Listlike.new, [], 3].each do |value|
    puts "#{number} #{body.call(value, [value, 2], { k: value }).inspect}"
  rescue ArgumentError, NoMethodError, TypeError, LocalJumpError => error
    # CRuby leaves keywords out of the count for some lambdas.
    puts "#{number} #{error.class}: #{error.message.gsub(/0x\\h+|given \\d+/, "")}"
  end
end
"""

_CASE = """
class Base#K
  %s
end

class Case#K < Base#K
  %s
  def run(value, list, table) = %s
end
each_input(#K, ->(value, list, table) { Case#K.allocate.run(%s, list, table) })
"""

# The superclass's body, the class's own, and the call.
_WAYS = [
    *[("def target M", "", call) for call in ("target(A)", "send(:target, *[], A)", "method(:target).call(A)")],
    *[("Y def target M", "", f"{call}(A)") for call in ("self.target", "Case#K.allocate.target", "itself&.target")],
    ("Y def target M", "", "public_send(:target, *[], A)"),
    ("Y def target M", "def give(value, list, table) = yield(self, *[], A)", "give(value, list, table, &:target)"),
    ("define_method(:target) B", "", "target(A)"),
    ("def target M", "def target(value, list, table) = super(A)", "target(value, list, table)"),
    ("def target M", "def target(G) = super", "target(A)"),
    ("def target(*all, **keys) = [all, keys]", "def target(G) = super", "target(A)"),
    ("def target M", "def pass(...) = target(...)", "pass(A)"),
    ("def target M", "def pass(*all, **keys) = target(*all, **keys)", "pass(A)"),
    ("def target M", "def pass(*all) = target(*all)", "pass(A)"),
    ("def target M", "flagging: ruby2_keywords def pass(*all) = target(*all)", "pass(A)"),
    ("def method_missing M", "", "absent(A)"),
    ("def initialize I", "attr_reader :made", "Case#K.new(A).made"),
    *[("", "def give(value, list, table) = yield(A)", "give(value, list, table) B")] * 4,
    ("", "def give(value, list, table) = yield(A)", "give(value, list, table, &lambda B)"),
    *[("", "", call) for call in ("proc B.call(A)", "lambda B.call(A)", "[V, V].map B", "{ k: V }.map B")],
    *[("", "", call) for call in ("[V].each_with_index.map B", "[V].zip([V]).map B")],
    ("Pair = Struct.new(:k, :l)", "", "Pair.new(A).to_a"),
    ("Pair = Struct.new(:k, :l, keyword_init: true)", "", "Pair.new(A).to_a"),
    ("Pair = Data.define(:k, :l)", "", "Pair.new(A).to_h"),
]


def _lists(*choices: list[str]) -> list[str]:
    return [", ".join(filter(None, parts)) for parts in product(*choices)]


def _names(parameters: str) -> str:
    return f"[{', '.join(dict.fromkeys(re.findall(r'(?<![a-z])[a-z](?![a-z])', parameters)))}]"


_PARAMETERS = _lists(
    ["", "a", "a", "a, b", "(a, b)", "a, (b, *c)"],
    ["", "", "o = 10", "o = 10, q = [o]"],
    ["", "", "*r", "*r, z", "*"],
    ["", "", "", "", "k:", "k: 20", "k: 20, l:", "**w", "k: 20, **w", "**nil"],
)
_ARGUMENTS = _lists(
    ["V", "V", "V, V", "V, V", "V, V, V", "*list", "*[V, V]", "V, *list", "*list, V", "*value", "*[]"],
    ["", "", "", "", "", "k: V", "l: V, k: V", "**table", "**{}", "**{ k: V }", "l: V, **table", "'s' => V", "**nil"],
)

GRAMMAR = Grammar(
    _PRELUDE,
    [
        f"{'flagging: ' * own.startswith('flagging')}{_CASE % (base, own.removeprefix('flagging: '), call, given)}"
        for base, own, call in _WAYS
        for given in ("value", "value", "1")
    ],
    {
        "M": Rule([f"({each}) = {_names(each)}" for each in _PARAMETERS]),
        "I": Rule([f"({each}) = @made = {_names(each)}" for each in _PARAMETERS]),
        "G": Rule([each for each in _PARAMETERS if "(" not in each]),
        "B": Rule(
            [f"{{ |{each}| {_names(each)} }}" for each in [*_PARAMETERS, *["a", "a,", "a, b", "a, *r"] * 100]]
            + ["{ it }", "{ _1 }", "{ [_1, _2] }"] * 50
        ),
        "A": Rule([*_ARGUMENTS, *["k: V", "k: V, l: V", "**table"] * 5]),
        "V": Rule(["1", "value", "value", "list", "table", "[value, 3]", "{ k: 4 }", "nil", "0.5", "[[1, 2], value]"]),
        "Y": Rule(["public", "protected", "private"]),
    },
    {"flagging": 0.2},
    fewest_nodes=1,
)
