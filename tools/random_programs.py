"""Prints a random Ruby program, whose output can be compared between CRuby, the VM and a built binary.

    python -m tools.random_programs SEED > random.rb

Its methods tangle assignments, jumps, handlers and closures, over values that are mostly Integers. All of them end.
"""

import argparse
import re
from dataclasses import dataclass, replace
from random import Random

_PRELUDE = """\
Box = Struct.new(:value)
def note(value) = ($trace << value.inspect[0, 40]; value)
def twice = yield(1) + yield(2)
def pick(first = 7, *others, key: 3) = note(others.size) + first + key
def fail_on(value) = value == 2 ? raise(ArgumentError) : value

def check(name)
  [[1, 2], [2, 0], [-7, 3], [4611686018427387903, 2], [1.5, 1], [3, nil]].each do |first, second|
    $trace = []
    $global = @field = 0
    result = begin
      yield first, second
    rescue StandardError => error
      error.class
    end
    puts "#{name}(#{first}, #{second}) #{result.inspect} #{$trace.join(" ")} #{[$global, @field, $!]}"
  end
end
"""

# In a form, E is an expression, C a condition, V a variable, P any place, and N a name of its own. L is an
# expression in a loop's body, and B one in a block's. A jump is a statement under a condition.
_LEAVES = ["V", "V", "V", "V", "0", "1", "2", "3", "-1", "@field", "$global", "box.value", "list[0]", "list.size"]
_FORMS = [
    *["(E + E)", "(E - E)", "(V + E)", "(E * 3)", "(E / E)", "(E % 5)", "(E & E)", "(E << 2)", "(-E)", "list[E % 3]"],
    *["(P = E)", "(V = E)", "(V = E)", "(P += E)", "(V -= E)", "(P ||= E)", "(P &&= E)", "(E; E)", "(E; E; E)"],
    *["(P, P = E, E; E)", "(V, V = V, V; E)", "(V, (V, P) = E, list; E)", "(P, *, V = *list, E; E)"],
    *["(C ? E : E)", "(if C then E elsif C then E else E end)", "((E if C) || E)", "(E && E)", "(E if C; E)"],
    *["(case E when 0, 1 then E when 2..5 then E when *list then E else E end)", "(case when C then E else E end)"],
    *["(case [E, E]; in [0 | 1, V] then E; in [V, Integer] if C then E; else E end)", "({ k: E } => { k: V }; E)"],
    *["note(E)", "note(E)", "fail_on(E)", "pick(E, E, key: E)", "pick(*list, E)", "pick(V, **{ key: E })"],
    *["[V, E, V].last", "note([V, E, V])[1]", '"#{V}#{E}".size', "{ V => E }.size", "E&.abs", "(C ? E : 0.5)"],
    *[
        "(fail_on(E) rescue E)",
        "(begin; E; ensure; E; end)",
        "(begin; E; rescue ArgumentError; note($!.class); E; end)",
    ],
    "(begin; fail_on(E); rescue TypeError; E; rescue; E; else; E; ensure; note($!.class); E; end)",
    "(N = 0; begin; fail_on(E); rescue; retry if (N += 1) < 2; E; end)",
    *["(N = 0; while (N += 1) < 4 do L end || E)", "(N = 0; begin; L; end until (N += 1) > 2; E)"],
    *["(N = 0; until (N += 1) > 2 do L; redo if (N += 1) == 2 end; E)", "(for V in 1..2 do B end; E)"],
    *["twice { |N| V += N; B }", "(3.times { B }; E)", "list.map { |N| B }.then { E }", "-> { B }.call"],
    *["(N = proc { V = V }; V + N.call)", "catch(:out) { throw :out, B if V == 1; B }"],
]
_CONDITIONS = [
    "E < E",
    "E == E",
    "V > 1",
    "(C && C)",
    "(C || C)",
    "!(C)",
    "E.nil?",
    "(E in 1 | 2)",
    "(true if (C)..(C))",
]
_PLACES = ["V", "V", "@field", "$global", "box.value", "list[E % 2]", "note(box).value"]


@dataclass(frozen=True)
class Context:
    depth: int
    jumps: tuple[str, ...] = ("return",)


class Writer:
    def __init__(self, seed: int) -> None:
        self.random = Random(seed)
        self.names = 0

    def method(self, name: str) -> str:
        body = "\n  ".join(self.expression(Context(self.random.randint(2, 4))) for _ in range(3))
        return (
            f"def {name}(a, b)\n  c = 2\n  box = Box.new(1)\n  list = [a, 2]\n  {body}\n"
            f"ensure\n  note([a, b, c])\nend\ncheck(:{name}) {{ |a, b| {name}(a, b) }}\n"
        )

    def expression(self, context: Context) -> str:
        if context.depth <= 0 or self.random.random() < 0.15:
            return self.expand(self.random.choice(_LEAVES), context)
        inner = replace(context, depth=context.depth - 1)
        if self.random.random() < 0.08:
            return self.expand(f"({self.random.choice(context.jumps)} E if C; E)", inner)
        return self.expand(self.random.choice(_FORMS), inner)

    def expand(self, form: str, context: Context) -> str:
        self.names += 1
        name = f"n{self.names}"
        return re.sub(r"\b[ECVPNLB]\b", lambda hole: name if hole[0] == "N" else self.fill(hole[0], context), form)

    def fill(self, hole: str, context: Context) -> str:
        match hole:
            case "V":
                return self.random.choice("abc")
            case "P":
                return self.expand(self.random.choice(_PLACES), replace(context, depth=0))
            case "C":
                choices = _CONDITIONS if context.depth > 0 else _CONDITIONS[:3]
                return self.expand(self.random.choice(choices), replace(context, depth=context.depth - 1))
            case "L" | "B":
                return self.expression(replace(context, jumps=("return", "break", "next")))
            case _:
                return self.expression(context)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("seed", type=int)
    parser.add_argument("--methods", type=int, default=50)
    options = parser.parse_args()
    writer = Writer(options.seed)
    print(_PRELUDE, *(writer.method(f"m{number}") for number in range(options.methods)), sep="\n")


if __name__ == "__main__":
    main()
