"""Objects whose variables are assigned late, on some paths only, or never; and that escape half made.

It aims at slots that may be unassigned, at virtual objects, and at methods that macros define.
"""

from tools.differential.grammar import Grammar, Rule

_PRELUDE = """\
$VERBOSE = nil
$kept = nil
module Fields
  def field(name, default) = define_method(name) { instance_variable_get(:"@#{name}") || default }
  def writer(name) = define_method(:"put_#{name}") { |value| instance_variable_set(:"@#{name}", value) }
  def forward(name, to) = define_method(name) { |*arguments| send(to, *arguments) }
end
Pair = Struct.new(:left, :right)
Spot = Data.define(:left, :right)

def show(value, depth = 0)
  return value.inspect unless value.class.name.start_with?("Case")
  return "..." if depth > 1

  fields = value.instance_variables.map { "#{it}=#{show(value.instance_variable_get(it), depth + 1)}" }
  "#{value.class.name[/\\w+\\z/]}#{fields}#{"!" if value.frozen?}"
end
"""

# `play` may call itself, so it is compiled on its own.
_CASE = """\
module Case#K
  class Base
    extend Fields
    attr_accessor :left, :right
    field :size, 7 # if size
    writer :size # if put_size
    forward :first, :left # if first
    def initialize(a, round) = (M)
    def lazy = @lazy ||= X # if lazy
    def memo = defined?(@memo) ? @memo : @memo = X # if memo
    def change(a, round) = (M; self) # if change
    def a = 3
    def round = 0
  end
  class Heir < Base # if Heir
    def initialize(a, round) = (M; super if round != 5; M) # if Heir
  end # if Heir
  def self.play(a, round)
    return play(a, -round) if round < 0
    one = O
    two = round.odd? ? one : O # if two
    seen = []
    W
    seen << (round > 3 ? one : 0)
  end
  9.times do |round|
    $kept = nil
    seen = (play([1, 2, 3, 4, 5, 6, 2**62, 0.5, nil][round], round) rescue [$!.class])
    puts "#K #{round} #{[*seen, $kept].map { show(it) }}"
  end
end
"""

_OWN_STATEMENTS = [
    *["S; S", "S; S", "(S) if C", "if C then S else S end", "2.times { S }", "F ||= E", "F, F = E, E", "F &&= E"],
    *["$kept = self if C", "$kept = dup", "begin; S; raise IndexError if C; S; rescue IndexError; end"],
    *["remove_instance_variable(:@left) if defined?(@left) && C", "freeze if round == 4", "self.left = E"],
]
_OWN_VALUES = [
    *["(E || E)", "(E.to_i + 1)", "(F.to_f + 0.5)", "[E, E]", "(C ? E : E)", "defined?(F)", "(S; E)", "F.nil?"],
    *["instance_variable_defined?(:@right)", "instance_variables.size", "Pair.new(E).right", "Spot.new(E, E).left"],
]
_USES = [
    *["U; U", "U; U", "(U) if round > 2", "2.times { U }", "one = O", "P.left = R", "P.right = R", "P.put_size(R)"],
    *["P.change(a, round)", "$kept = P if round == 3", "P.left = P", "P.freeze if round == 2", "one = P.dup"],
    *["one = P.clone", "(U) rescue seen << $!.class", "N = Pair.new(R, R); N.left = R; seen << N.to_a.inspect.size"],
]
_READS = [
    *["P.left", "P.right", "P.size", "P.first", "P.lazy", "P.memo", "P.instance_variables", "P.frozen?", "P == P"],
    *["P.instance_variable_get(:@right)", "P.left.nil?", "a", "0.25", "Spot.new(a, P.left).with(left: 1).right"],
]

GRAMMAR = Grammar(
    _PRELUDE,
    [_CASE],
    {
        "M": Rule(["S"], depth=3),
        "S": Rule(["F = E"], _OWN_STATEMENTS),
        "E": Rule(["a", "F", "F", "0.5", "(a * 0.5)", "nil", "false", "round", "left"], _OWN_VALUES),
        "X": Rule(["E"], depth=2),
        "C": Rule(["round > 2", "round.odd?", "round == 3", "F", "!F"]),
        "F": Rule(["@left", "@left", "@right", "@size"]),
        "O": Rule([*["Base.new(a, round)"] * 4, "Heir.new(a, round)", "Heir.new(1, 0)", "Base.allocate"]),
        "U": Rule(["seen << (R)"], _USES),
        "W": Rule(["U; U"], depth=3),
        "R": Rule(_READS),
        "P": Rule(["one", "one", "one", "two", "O"]),
    },
)
