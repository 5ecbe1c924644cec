"""Regular, well-typed code that runs for some rounds, and then has an assumption broken under it.

All of it ends, and no value grows without bound: a product of two variables is always reduced at once.
Nothing that could be NaN is a key or is searched for, since NaN has no identity in Pyrope.
"""

from tools.differential.grammar import Grammar, Rule

_PRELUDE = """\
$VERBOSE = nil
$total = 0

# The compiler cannot tell what this returns.
def hidden(value) = Odd.class_variable_set(:@@hidden, value)

class Odd
  def coerce(other) = [other, 5]
  def +(other) = 77
  def <=>(other) = 5 <=> other
  def inspect = "odd"
  alias to_s inspect
end

Pair = Struct.new(:left, :right)
Spot = Data.define(:row, :weight)

def report(number, round)
  puts "#{number} #{round} #{yield.inspect}"
rescue StandardError => error
  lines = error.backtrace_locations.map(&:lineno).uniq
  # CRuby's `[a, b].max` compares the other way round from its Array#max.
  message = error.message.start_with?("comparison") ? "comparison failed" : error.message.gsub(/0x\\h+/, "")
  puts "#{number} #{round} #{error.class}: #{message} #{lines}"
end

def play(number, subject)
  $total = 0
  1.upto(12) do |round|
    report(number, round) { [hidden(subject).step, hidden(subject).instance_variable_get(:@saved)&.call] }
  end
  names = subject.instance_variables - %i[@saved @extra]
  report(number, :end) { [names.map { subject.instance_variable_get(_1) }, $total] }
end

# For a case that changes the core classes.
def play_apart(...)
  $stdout.flush
  Process.wait(fork { play(...) })
  abort "the child failed: #{$?}" unless $?.success?
end
"""

_CASE = """
class Case#K
  LIMIT = 7
  SCALE = 1.5

  class Point # if Point
    attr_accessor :size, :mass # if Point
    def initialize(size, mass) = (@size = size; @mass = mass) # if Point
    def area = @size + 1 # if area
    def grow(by) = @size = (@size + by) %% 1009 # if grow
    def inspect = "(#{@size.inspect} #{@mass.inspect})" # if Point
  end # if Point

  class Wide < Point # if Wide
    def area = super * 2 # if Wide
  end # if Wide

  def initialize
    @round = 0
    @count = 1
    @ratio = 0.25 # if @ratio
    @ints = [3, 1, 4, 1] # if @ints
    @floats = Array.new(4) { |index| index * 0.5 } # if @floats
    @table = { 0 => 5, 1 => 6 } # if @table
    @points = [Point.new(1, 0.5), Wide.new(2, 1.5)] # if @points
    @saved = -> { 0 } # if @saved
  end

  def poke(value)
    if @round == R
      %(disturbance)s
    end
    value
  end

  def strike(value) # if strike
    %(disturbance)s # if strike
  end # if strike

  def relay(depth) = depth > 0 ? relay(depth + -1) : (hidden(self).strike(0) if @round == R) # if relay
  def keep(&block) = @saved = block # if keep
  def recall = (kept, @saved = @saved, -> { 0 }; kept.call) # if recall
  def twice(a) = yield(a) + yield(a + 1) # if twice
  def mix(a, b = 2, *rest, by: 3) = a + b * by + rest.size # if mix
  def descend(depth, a) = depth > 0 ? descend(depth + -1, a + 1) + depth : poke(a) # if descend
  def guarded = begin yield; ensure; @count = (@count + 1) %% 1009; end # if guarded

  def helper(a, x) # if helper
    b = 1; c = 2; y = 0.5; list = [a, 2]; point = @points[0]; pair = Pair.new(1, 2); text = +"" # if helper
    H # if helper
    a + b # if helper
  end # if helper

  %(heading)s
    b = @count; c = 2; y = 0.5
    list = [a, 2, 3] # if list
    point = Point.new(a, x) # if point
    pair = Pair.new(a, 2) # if pair
    text = +"" # if text
    %(body)s
    [a, b, c, x, y,
     list, # if list
     point, # if point
     pair.to_a, # if pair
     text, # if text
    ]
  end
end
%(player)s(#K, Case#K.new)
"""


_ALONE = "def step\n    a = (@round += 1) == R ? O : @round; x = @round * 0.75"
# This costs twice as much, since `work` is compiled both inlined and on its own.
_CALLED = "def step = work((@round += 1) == R ? O : @round, @round * 0.75)\n\n  def work(a, x)"


def _case(body: str, disturbance: str = "D", player: str = "play", heading: str = _ALONE) -> str:
    return _CASE % {"body": body, "disturbance": disturbance, "player": player, "heading": heading}


# Each has the disturbance strike in the midst of something.
_SCENES = [
    *["M; poke(0); M", "a = J + poke(b) + J", "x = E + poke(y) * E", "N = 0; while (N += 1) < 4 do L; poke(0) end"],
    *["3.times { |b| poke(b); L }", "@ints.each { |c| L; poke(c) }", "@table.each { |b, c| poke(c); L }"],
    *["@points.each { |point| L; poke(0) }", "begin; M; poke(0); ensure; M; end", "2.times { guarded { poke(0); L } }"],
    *["N = Fiber.new { M; poke(0); Fiber.yield }; N.resume; M", "keep { V = J % 1009 }; poke(0); M"],
    *["M; relay(9); M", "N = 0; while (N += 1) < 3 do relay(N + 7); L end"],
    *["b = @ints.sum { |c| poke(c) + J }", "2.times { begin; L; ensure; poke(0); end }"],
]
# What each disturbance bears on. A small case would seldom use it by chance.
_WITNESSES = {
    "@count": "c += @count", "@ratio": "y += @ratio", "$total": "c += $total", "@ints": "c += @ints[1] + @ints.size",
    "@floats": "y += @floats[2]", "@table": "c += @table[0] + (@table[1] || 1); @table[0] = 5",
    "Wide": "y += @points[1].mass", "@points[1]": "y += @points[1].mass",
    "oint": "c += @points[0].area + @points[0].size; @points[0].mass += 1", "LIMIT": "c += LIMIT",
    "SCALE": "y += SCALE", "mix": "c += mix(c)", "helper": "c += helper(c, y)", "twice": "c += twice(c) { _1 }",
    "guarded": "guarded { c += 1 }", "@saved": "keep { c += a }", "freeze": "@count += 1",
    "(:-)": "c -= a", "Float": "y *= x", "with_index": "c += [a, b].map.with_index { _1 + _2 }.sum",
    "min": "c += [a, b].min + [b, c, 1].to_a.max", "last": "c += [a, b].last", "abs": "c += a.abs",
    "times": "2.times { c += _1 }", "Hash": "c += { k: a }[:k]", "nil?": "c += 1 if a.nil?",
}  # fmt: skip

_INTEGER_LEAVES = [
    *["1", "V", "V", "V", "V", "V", "0", "2", "-3", "@round", "@count", "LIMIT", "$total", "point.size", "pair.left"],
    *["list[0]", "list.size", "@ints[1]", "poke(V)"],
]
_INTEGERS = [
    *["(I + I)", "(I + I)", "(I - I)", "(I * 3)", "(I * I % 1_000_003)", "((I * I) & 0xffff_ffff)", "(I / 3)"],
    *["(I / -2)", "(I % 7)", "(I % -4)", "(100 / (I | 1))", "(I & I)", "(I ^ I)", "(I >> (I & 7))", "(I << 3)"],
    *["(-I)", "(~I)", "I.abs", "(I**2 % 97)", "I.divmod(4)[1]", "I.clamp(-5, 50)", "I.bit_length", "(I <=> I)"],
    *["(I + 4_611_686_018_427_387_895)", "(I * 0x1000_0000_0000_0001 >> 58)", "(I - 9_223_372_036_854_775_800)"],
    *[
        "(I * 6_364_136_223_846_793_005 & 0xffff_ffff_ffff_ffff)",
        "((I << 60) >> 59)",
        "F.to_i.%(1009)",
        "F.floor.%(97)",
    ],
    *["list[I % 2]", "@ints[I % 4]", "@ints[I & 3]", "(@ints[I % 9 - 4] || 0)", "@table.fetch(I % 3, 0)"],
    *["(@table[I % 4] || 1)", "P.area", "P.size", "P.grow(I)", "pair.right", "Spot.new(I, F).row", "T.size"],
    *["Pair.new(I, I).right", "Spot.new(row: I, weight: F).with(row: I).row", "T.getbyte(0).to_i", "T.to_i"],
    *["(C ? I : I)", "(case I % 5 when 0 then I when 1, 2 then I when 3..4 then I else 0 end)", "(S; I)"],
    *[
        "(N = [I, I]; case N; in [0, b] then b; in [Integer => c, _] if C then c; else 0 end)",
        "[I, I].max",
        "[I, I, I].min",
    ],
    *["poke(I)", "poke(I)", "mix(I)", "mix(I, I, by: I % 5)", "mix(*list.first(2), I)", "descend(I % 4, I)"],
    *["twice(I) { |b| I }", "guarded { I }", "->(b) { I }.call(I)", "I.then { |c| I }", "I.send(:+, I)"],
    *["I.send(C ? :+ : :-, I)", "P.public_send(hidden(:area))", "(Integer(I) rescue I)", "(100 / I rescue I)"],
    *["A.sum", "A.size", "A.sum { |b| I }", "A.inject(0) { |b, c| I }", "A.inject(1, :+)", "A.count { |b| C }"],
    *["(A.find { |b| C } || 0)", "(A.max_by { |b| I } || 0)", "(A.index(I.to_i) || -1)", "(A.last || 0)"],
    *["catch(:done) { A.each { |b| throw :done, b if C }; I }", "Fiber.new { Fiber.yield(I); I }.resume"],
    *["caller: helper(I, F)", "caller: helper(I, F)", "caller: helper(V, W)", "reflective: eval('a + b')"],
    *["reflective: binding.local_variable_get(hidden(:c))", "caller_locations(0, 1)[0].lineno"],
]
_FLOAT_LEAVES = ["0.5", "W", "W", "W", "W", "-2.25", "@ratio", "SCALE", "point.mass", "@floats[2]", "poke(W)"]
_FLOATS = [
    *[
        "(F + F)",
        "(F - F)",
        "(F * F)",
        "(F / F)",
        "(F * I)",
        "(I / F)",
        "(I + F)",
        "(-F)",
        "F.abs",
        "I.to_f",
        "(F % 3)",
    ],
    *["Math.sqrt(F.abs)", "(F * 1e-40)", "(F * 1e40)", "(F * 0)", "(C ? F : F)", "(C ? F : I)", "@floats[I % 4]"],
    *["P.mass", "@floats.sum", "A.sum { |b| F }", "poke(F)", "I.fdiv(3)", "Spot.new(I, F).weight", "(S; F)"],
]
_CONDITIONS = [
    *["I < I", "I >= I", "I == I", "I != I", "F < F", "F >= F", "F == F", "I < F", "F <= I", "I.even?", "I.zero?"],
    *["(C && C)", "(C || C)", "!(C)", "list[I % 5].nil?", "(1..LIMIT).cover?(I)", "Integer === I", "P.is_a?(Wide)"],
    *["A.any? { |b| C }", "A.all? { |b| C }", "A.include?(I.to_i)", "A.empty?", "@table.key?(I)", "T == T", "T < T"],
    *["I.between?(0, 9)", "I.respond_to?(:times)", "(T =~ /1(.)/ && $1 == '2')"],
]
_ARRAYS = [
    *["[I, I]", "[I, *list.first(3)]", "A.map { |b| I }", "A.select { |b| C }", "A.reject { |b| C }", "A.reverse"],
    *[
        "A.sort",
        "A.sort_by { |b| I }",
        "A.sort { |b, c| c <=> b }",
        "A.first(2)",
        "A.drop(1)",
        "A.map(&:to_i).uniq",
        "(A + [I])",
    ],
    *["A.each_with_index.map { |b, c| I }", "A.map.with_index(1) { |b, c| I }", "A.zip(A).map { |b, c| b + (c || 0) }"],
    *["A.first(2).flat_map { |b| [b, I] }", "A.filter_map { |b| I if C }", "A.each_cons(2).map { |b, c| c - b }"],
    *["A.each_slice(2).map(&:sum)", "A.map(&:abs)", "Array.new(3) { |b| I }", "(0..I % 3).map { |b| I }"],
    *["(N = A.each_with_index; S; N.map { |b, c| I })", "(N = A.each; N.next if C && N.size > 0; N.select { |b| C })"],
    *["A.each_with_index.select { |b, c| C }.map(&:last)", "A.select.with_index { |b, c| C }", "[*[I, I], *[I]]"],
    *["A.each_slice(2).map { |b, c| b + (c || I) }", "(N = 1.upto(3); keep { N.size }; N.map { |b| I })"],
    *[
        "3.times.map { |b| I }",
        "@table.map { |b, c| I }",
        "A.group_by { |b| b.to_i % 2 }.keys",
        "A.map(&:to_i).tally.values",
    ],
    *["A.lazy.map { |b| I }.first(2)", "A.each_with_object([]) { |b, N| N << I }", "A.partition { |b| C }[0]"],
]
_STATEMENT_LEAVES = ["nil", "V = I", "V += I", "W += F", "poke(0)", "V = O if @round == R", "W = O if @round == R"]
_STATEMENTS = [
    *["V = I", "V = I", "V += I", "V -= I", "W = F", "W += F", "W *= F", "V, V = I, I", "V, V = A + [0, 0]"],
    *["@count = I % 1009", "@ratio = F", "$total = I % 1009", "list[I % 3] = I", "@ints[I % 4] = I % 1009"],
    *["@floats[I % 4] = F", "list << I if list.size < 8", "list.pop if list.size > 2", "list = A.first(6) + [1, 2]"],
    *["list.push(list.shift)", "@table[I.to_i % 3] = I % 1009", "point.size = I", "point.mass += F", "point = P"],
    *["pair.left += I", "text << T if text.size < 20", "keep { V = (V + 1) % 1009 }", "V = recall", "S; S"],
    *["if C then S else S end", "(S) if C", "N = 0; while (N += 1) < 4 do B end", "3.times { |b| B }"],
    *["A.each { |b| B }", "list.each { |c| B }", "@ints.each_with_index { |b, c| B }", "(1..3).each { |c| B }"],
    *["for c in 0...I % 3 do B end", "1.step(7, 3) { |b| B }", "3.downto(1) { |c| B }", "@table.each { |b, c| B }"],
    *["@points.each { |point| B }", "@floats.each { |y| B }", "N = 0; loop { break if (N += 1) > 2; B }"],
    *["begin; S; rescue ZeroDivisionError, TypeError; S; end", "begin; S; ensure; S; end", "guarded { B }"],
    *["begin; raise IndexError if C; S; rescue IndexError; S; end", "return I if @round % 4 == 0 && C"],
    *["N = Fiber.new { S; Fiber.yield; S }; N.resume; S; N.resume if N.alive?", "N = proc { |b| S }; N.call(I)"],
    *["loop: break if C", "loop: next if C", "loop: break I if C", "loop: (V = O if @round == R)"],
    *["reflective: keep { a }.binding.local_variable_set(:b, O) if @round == R"],
]
_ODD_VALUES = [
    *["nil", "0", "0.5", "-0.0", "1e300", "Float::INFINITY", "2**62", "2**62 - 1", "-(2**62)", "2**63", "-(2**63)"],
    *["2**64", "2**53 + 1", "Odd.new", ":name", "false", "-1", "Float::NAN", "-Float::INFINITY", "5e-324"],
]
_DISTURBANCES = [
    *["nil", "@count = O", "@ratio = O", "$total = O", "@ints[1] = O", "@floats[2] = O", "@table[0] = O"],
    *["@points[0].size = O", "@points[1].mass = O", "@ints.clear", "@ints.shift", "@ints.freeze", "@table.freeze"],
    *["@ints.concat([5] * 20) if @ints.size < 9", "@table.delete(1)", "@table.default = O", "@points[0].freeze"],
    *["instance_variable_set(hidden(:@count), O)", "@points[0].instance_variable_set(hidden(:@size), O)"],
    *["@points[0].remove_instance_variable(:@mass) rescue nil", "@points[0] = hidden(Wide.new(9, 2))"],
    *["self.class.const_set(hidden(:LIMIT), O)", "self.class.const_set(:SCALE, O)"],
    *["Point.define_method(hidden(:area)) { O }", "Point.class_eval { def size = 40 }"],
    *["Wide.define_method(:mass) { 8.0 }", "Point.prepend(@extra ||= Module.new { def area = super + 100 })"],
    *["@points[0].define_singleton_method(:area) { 55 }", "@ints.define_singleton_method(:[]) { |_| 9 }"],
    *["@ints.define_singleton_method(:each) { |&block| block.call(6) }", "Point.send(:private, :area)"],
    *["Point.class_eval { undef_method(:area) if method_defined?(:area); def method_missing(*) = 13 }"],
    *["define_singleton_method(hidden(:mix)) { |*| 21 }", "self.class.define_method(:helper) { |*| O }"],
    *[
        "self.class.class_eval { def twice(a) = yield(a + 5) }",
        "self.class.class_eval { def guarded(&) = keep(&).call }",
    ],
    *["@saved && recall", "GC.start", "raise RangeError, 'poked' if value != 0"],
    *["@points[0] = @points[0].dup", "@points[0] = Point.allocate", "@points[0].mass = O", "@points[1].size = O"],
    *[
        "@points[0] = Marshal.load(Marshal.dump(Point.new(O, O)))",
        "@points[0].instance_variable_set(hidden(:@mass), O)",
    ],
    *["remove_instance_variable(:@ratio) if defined?(@ratio)", "instance_variable_set(hidden(:@ratio), O)"],
    *["@points[0].extend(@extra ||= Module.new { def size = 6 })", "Point.alias_method(:area, :size)"],
    *["Wide.remove_method(:area) rescue nil", "self.class.send(:remove_const, :LIMIT) rescue nil"],
    *[
        "@table.compare_by_identity",
        "@floats.fill(O)",
        "@floats << O if @floats.size < 6",
        "@floats.replace([1, 2, 3, 4])",
    ],
    *["freeze", "@table[@round] = 1", "@ints.unshift(2) if @ints.size < 9", "@floats.freeze"],
]
_REFLECTION = "@saved.binding.local_variable_set(hidden(:a), O)"
_CORE_CHANGES = [
    *["Integer.define_method(hidden(:-)) { |other| 3 }", "Float.class_eval { def *(other) = 2.5 }"],
    *["Enumerator.prepend(Module.new { def with_index(*) = super(7) })", "Integer.class_eval { def abs = 17 }"],
    *["Array.class_eval { def min = 41; def max = 42 }", "Array.prepend(Module.new { def last(*) = 31 })"],
    *["Integer.class_eval { def times = yield(9) }", "Hash.define_method(:[]) { |_| 8 }"],
    *["Kernel.define_method(:nil?) { true }"],
]


def _witnessed(disturbance: str, player: str) -> str:
    witness = next((each for word, each in _WITNESSES.items() if word in disturbance), "nil")
    return _case(f"{witness}; U; {witness}", disturbance, player)


GRAMMAR = Grammar(
    _PRELUDE,
    [
        *(_witnessed(each, "play") for each in _DISTURBANCES * 2),
        *(_witnessed(each, "play_apart") for each in _CORE_CHANGES),
        *[f"reflective: {_witnessed(_REFLECTION, 'play')}", _case("X; U; X", heading=_CALLED)] * 10,
    ],
    {
        "U": Rule(_SCENES, tag="caller"),
        "X": Rule(["S"], tag="caller", depth=4),
        "M": Rule(["S"], depth=3),
        "L": Rule(["S"], tag="loop", depth=3),
        "J": Rule(["I"], depth=2),
        "E": Rule(["F"], depth=2),
        "H": Rule(["S"], depth=2),
        "B": Rule(["S", "S; S"], tag="loop"),
        "S": Rule(_STATEMENT_LEAVES, _STATEMENTS),
        "I": Rule(_INTEGER_LEAVES, _INTEGERS),
        "F": Rule(_FLOAT_LEAVES, _FLOATS),
        "C": Rule(["V > 1", "V < V", "W < 2", "@round.odd?"], _CONDITIONS),
        "A": Rule(["list", "list", "@ints", "[V, V]"], _ARRAYS),
        "T": Rule(['"12"', "V.to_s"], ['"#{I}:#{F}"', "I.to_s", "(T + T)", "T.reverse", "A.join"]),
        "P": Rule(["point", "point", "@points[0]"], ["@points[I % 2]", "Point.new(I, F)", "(C ? P : Wide.new(I, F))"]),
        "V": Rule(["a", "b", "c"]),
        "W": Rule(["x", "y"]),
        "O": Rule([*(f"({each})" for each in _ODD_VALUES), *(f"hidden({each})" for each in _ODD_VALUES * 2)]),
        "R": Rule(["7", "8", "9"]),
        "D": Rule(_DISTURBANCES),
    },
    {"reflective": 0.25},
)
