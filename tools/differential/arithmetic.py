"""Dense arithmetic near the edges of fixnums and words, over arrays and objects that may be one and the same.

It aims at range analysis, hoisting, reuse of loads and virtual objects. The same body may also run as a loop in a
module's body. Every assignment that a loop could repeat is reduced, so numbers stay short.
"""

from tools.differential.grammar import Grammar, Rule

_PRELUDE = """\
$VERBOSE = nil
$shared = 0
INPUTS = [0, 1, -1, 5, -7, 63, 64, 255, 2**31, -(2**32), 2**53 + 1, 2**62 - 1, -(2**62)]

class Cell
  attr_accessor :value, :link

  def initialize(value) = @value = value
  def bump(by) = @value = (@value + by) % 1_000_003
  def inspect = "<#{@value} #{@link&.value}>"
end

def each_input(number, body)
  INPUTS.each_with_index do |a, index|
    [index, 3].each do |other|
      first, cell = [1, 2, 3, 4], Cell.new(2)
      second, twin = index.odd? ? [first, cell] : [[5, 6, 7, 8], Cell.new(3)]
      result = begin
        body.call(a, INPUTS[-other], first, second, cell, twin)
      rescue StandardError => error
        error.class
      end
      puts "#{number} #{a} #{[result, first, second, cell, twin, $shared]}"
    end
  end
end
"""

_METHOD = """
def m#K(a, b, first, second, cell, twin)
  c = 1; i = 2; x = 0.5
  own = Cell.new(a) # if own
  pair = [a, b] # if pair
  table = { k: a, l: 1 } # if table
  %s
  [a, b, c, x,
   own, # if own
   pair, # if pair
   table, # if table
  ]
end
each_input(#K, ->(a, b, first, second, cell, twin) { m#K(a, b, first, second, cell, twin) })
"""

_BODY_LOOP = """
module Case#K
  a = 3; b = -5; c = 1; i = 0; x = 0.5; first = second = [1, 2, 3, 4]; cell = own = Cell.new(2); twin = Cell.new(3)
  pair = [1, 2]; table = { k: 1, l: 1 }
  round = 0
  while (round += 1) < 9
    begin
      M
    rescue StandardError => error
      puts "#K #{error.class}"
    end
    puts "#K #{[a, b, c, x, first, cell, twin, own, pair, table]}"
  end
end
"""

_CONSTANTS = [
    *["1", "0", "-1", "2", "3", "7", "-8", "255", "1000", "65_536", "0x7fff_ffff", "0xffff_ffff", "-0x8000_0000"],
    *["0x1_0000_0001", "0x3fff_ffff_ffff_ffff", "-0x4000_0000_0000_0000", "0x4000_0000_0000_0000"],
    *["0x7fff_ffff_ffff_ffff", "-0x8000_0000_0000_0000", "0xffff_ffff_ffff_ffff", "6_364_136_223_846_793_005"],
]
_LEAVES = ["1", "V", "V", "V", "V", "i", "i", "(Z)", "(Z)", "O.value", "A[1]", "A.size", "$shared", "table[:k]"]
_INTEGERS = [
    *["(I + I)", "(I - I)", "(I * I)", "(I + Z)", "(I * Z)", "(Z - I)", "(I / D)", "(I % D)", "(I / (I | 1))"],
    *["(I % (I | 1))", "(I & Z)", "(I & 255)", "(I & I)", "(I | I)", "(I ^ I)", "(I ^ Z)", "(~I)", "(-I)", "I.abs"],
    *["(I << H)", "(I >> H)", "(I << (I & 63))", "(I >> (I & 127))", "(5 >> (I & 63))", "(1 << (I & 63))", "I[H]"],
    *["((I * I + I) % D)", "((I * Z + Z) & Z)", "(((I << H) ^ I) & 0xffff_ffff)", "((I * I - I | I) & 0xffff)"],
    *["(I**2)", "((I & 15)**3)", "I.succ", "I.pred", "(I <=> I)", "(C ? I : I)", "[I, I].min", "[I, I].max"],
    *["I.clamp(-9, Z.abs)", "I.divmod(D)[I & 1]", "I.remainder(D)", "A[I & 1]", "(A[I % 7 - 3] || 0)", "(A[i] || 9)"],
    *["O.bump(I)", "(S; I)", "(S; I)", "F.to_i", "F.floor", "F.round", "Cell.new(I).value", "table.fetch(:l)"],
]
_FLOATS = ["I.to_f", "(F + I)", "(F * F)", "(I - F)", "(F / 3)", "(-F)", "F.abs", "(C ? F : F)", "I.fdiv(D)"]
# The second comparison is often settled by the first, or just fails to be.
_AT_A_BOUND = "((N = V & 3) Q J ? N Q J : J Q N)"
_CONDITIONS = [
    *["((N = I % 4) Q J && N Q J)", _AT_A_BOUND, _AT_A_BOUND],
    *["I < I", "I <= I", "I > Z", "I >= Z", "Z < I", "I == I", "I != Z", "V < Z", "V > Z", "V >= 0", "I < F", "F == I"],
    *["(C && C)", "(C || C)", "!(C)", "I.odd?", "I.zero?", "I.negative?", "O.equal?(O)", "(Z..Z).cover?(I)"],
]
_STATEMENT_LEAVES = [
    "nil",
    "V += 1",
    "V -= 1",
    "V = I % R",
    "O.value = V",
    "A[1] = V",
    "V += Z",
    f"V += {_AT_A_BOUND} ? 1 : 2",
]
_STATEMENTS = [
    *["V = I % R", "V = I % R", "V = I & Z.abs", "V = (I).remainder(R)", "V, V = V, I % R", "x = F % 1e19"],
    *["A[I & 1] = I % R", "A[1] = I % R", "A[0], A[1] = A[1], A[0]", "N = A; N << I % R if N.size < 6"],
    *["O.value = I % R", "O.link = O", "own = O", "own = Cell.new(I % R)", "pair = [I % R, V]", "pair = A"],
    *["table[:k] = I % R", "table = { k: V, l: I % R }", "$shared = I % R", "V, V = pair", "S; S", "S; S"],
    *[
        "if C then S else S end",
        "(S) if C",
        "if V > Z then S elsif V < Z then S end",
        "if V.between?(0, 99) then S end",
    ],
    *["N = 0; while N < 3 do i = N; N += 1; B end", "N = 3; while (N -= 1) >= 0 do i = N; B end"],
    *["N = Z; while N < Z.abs % 3 && N > -3 do N += 1; B end", "3.times { |i| B }", "(I & 3).times { |i| B }"],
    *["N = 0x3fff_ffff_ffff_fffe; while (i = N += 1) < 0x4000_0000_0000_0002 do B end; i = 1"],
    *[
        "0x7fff_ffff_ffff_fffe.upto(0x8000_0000_0000_0000) { |i| B }",
        "(-2..1).each { |i| B }",
        "A.first(3).each { |i| B }",
    ],
    *["N = -> { S }; S; N.call", "begin; S; ensure; S; end", "loop: break if C", "loop: next if C"],
]

GRAMMAR = Grammar(
    _PRELUDE,
    [*[_METHOD % "M"] * 6, *[_BODY_LOOP] * 3, _METHOD % "M; M; M"],
    {
        "M": Rule(["S"], depth=5),
        "B": Rule(["S", "S; S"], tag="loop"),
        "S": Rule(_STATEMENT_LEAVES, _STATEMENTS),
        "I": Rule(_LEAVES, _INTEGERS),
        "F": Rule(["x", "0.5", "-1e18", "9.223372036854775807e18", "4.611686018427388e18"], _FLOATS),
        "C": Rule(["V > 1", "V < V", "i > 0", "V < Z"], _CONDITIONS),
        "Q": Rule(["<", "<=", ">", ">=", "==", "!="]),
        "J": Rule(["1", "2", "0", "3"]),
        "A": Rule(["first", "second", "pair"]),
        "O": Rule(["cell", "twin", "own"]),
        "V": Rule(["a", "b", "c"]),
        "Z": Rule(_CONSTANTS),
        "D": Rule(["3", "2", "-1", "-7", "256", "1_000_003", "0x7fff_ffff", "0x3fff_ffff_ffff_ffff"]),
        "R": Rule(["1_000_003", "-97", "0x1_0000_0000", "0x3fff_ffff_ffff_ffff", "0x7fff_ffff_ffff_ffff"]),
        "H": Rule(["1", "0", "3", "-2", "31", "32", "61", "62", "63", "64"]),
    },
)
