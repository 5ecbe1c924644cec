"""Methods that tangle assignments, jumps, handlers and closures, over values that are mostly Integers."""

from tools.differential.grammar import Grammar, Rule

_PRELUDE = """\
Box = Struct.new(:value)
def note(value) = ($trace << value.inspect[0, 40]; value)
def twice = yield(1) + yield(2)
def pick(first = 7, *others, key: 3) = note(others.size) + first + key
def fail_on(value) = value == 2 ? raise(ArgumentError) : value

def check(name, body)
  [[1, 2], [2, 0], [-7, 3], [4611686018427387903, 2], [1.5, 1], [3, nil]].each do |first, second|
    $trace = []
    $global = @field = 0
    result = begin
      body.call(first, second)
    rescue StandardError => error
      error.class
    end
    puts "#{name} (#{first}, #{second}) #{result.inspect} #{$trace.join(" ")} #{[$global, @field, $!]}"
  end
end
"""

# In a form, E is an expression, C a condition, V a variable, P any place, and N a name of its own. B is an
# expression in the body of a loop or a block. A jump is a statement under a condition.
# A pattern's subject is computed first: CRuby 4.0 corrupts its stack if one has a `return` inside a `rescue`.
_LEAVES = ["V", "V", "V", "V", "0", "1", "2", "3", "-1", "@field", "$global", "box.value", "list[0]", "list.size"]
_FORMS = [
    *["(E + E)", "(E - E)", "(V + E)", "(E * 3)", "(E / E)", "(E % 5)", "(E & E)", "(E << 2)", "(-E)", "list[E % 3]"],
    *["(P = E)", "(V = E)", "(V = E)", "(P += E)", "(V -= E)", "(P ||= E)", "(P &&= E)", "(E; E)", "(E; E; E)"],
    *["(P, P = E, E; E)", "(V, V = V, V; E)", "(V, (V, P) = E, list; E)", "(P, *, V = *list, E; E)"],
    *["(C ? E : E)", "(if C then E elsif C then E else E end)", "((E if C) || E)", "(E && E)", "(E if C; E)"],
    *["(case E when 0, 1 then E when 2..5 then E when *list then E else E end)", "(case when C then E else E end)"],
    *[
        "(N = [E, E]; case N; in [0 | 1, V] then E; in [V, Integer] if C then E; else E end)",
        "(N = { k: E }; N => { k: V }; E)",
    ],
    *["note(E)", "note(E)", "fail_on(E)", "pick(E, E, key: E)", "pick(*list, E)", "pick(V, **{ key: E })"],
    *["[V, E, V].last", "note([V, E, V])[1]", '"#{V}#{E}".size', "{ V => E }.size", "E&.abs", "(C ? E : 0.5)"],
    *[
        "(fail_on(E) rescue E)",
        "(begin; E; ensure; E; end)",
        "(begin; E; rescue ArgumentError; note($!.class); E; end)",
    ],
    "(begin; fail_on(E); rescue TypeError; E; rescue; E; else; E; ensure; note($!.class); E; end)",
    "(N = 0; begin; fail_on(E); rescue; retry if (N += 1) < 2; E; end)",
    *["(N = 0; while (N += 1) < 4 do B end || E)", "(N = 0; begin; B; end until (N += 1) > 2; E)"],
    *["(N = 0; until (N += 1) > 2 do B; redo if (N += 1) == 2 end; E)", "(for V in 1..2 do B end; E)"],
    *["twice { |N| V += N; B }", "(3.times { B }; E)", "list.map { |N| B }.then { E }", "-> { B }.call"],
    *["(N = proc { V = V }; V + N.call)", "catch(:out) { throw :out, B if V == 1; B }"],
    *["(return E if C; E)", "(return E if C; E)", "loop: (break E if C; E)", "loop: (next E if C; E)"] * 2,
]
_CONDITIONS = [
    "E < E",
    "E == E",
    "V > 1",
    "(C && C)",
    "(C || C)",
    "!(C)",
    "E.nil?",
    "(N = E; N in 1 | 2)",
    "(true if (C)..(C))",
]
_PLACES = ["V", "V", "@field", "$global", "box.value", "list[E % 2]", "note(box).value"]

_CASE = """
def m#K(a, b)
  c = 2
  box = Box.new(1) # if box
  list = [a, 2] # if list
  %s
ensure
  note([a, b, c])
end
check(#K, ->(a, b) { m#K(a, b) })
"""

GRAMMAR = Grammar(
    _PRELUDE,
    [*[_CASE % "S"] * 9, _CASE % "S; S; S"],
    {
        "S": Rule(["E"], depth=4),
        "E": Rule(_LEAVES, _FORMS),
        "B": Rule(["E"], tag="loop"),
        "C": Rule(_CONDITIONS[:3], _CONDITIONS),
        "V": Rule(["a", "b", "c"]),
        "P": Rule(_PLACES, depth=0),
    },
)
