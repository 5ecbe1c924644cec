"""Endless loops that a signal from another process stops, at a moment that no one knows.

It aims at interrupts in native code. A case prints only what holds at any such moment: each counter has kept step.
"""

from tools.differential.grammar import Grammar, Rule

_PRELUDE = """\
class Stop < StandardError; end
Cell = Struct.new(:count)
class Tally
  attr_reader :count
  def initialize = @count = 0.0
  def step = @count += 1
end
def once = yield

requests, REQUESTS = IO.pipe
SENDER = fork do
  REQUESTS.close
  while requests.getc do sleep 0.0002; Process.kill(:USR1, Process.ppid) end
  exit!
end
at_exit { REQUESTS.close; Process.wait(SENDER) }
REQUESTS.sync = true
def on_signal(&handler) = (trap(:USR1, &handler); REQUESTS.putc(0))
"""

# No turn starts before each counter has been stepped, so a counter is at `turns` or one ahead.
_CASE = """\
def case#K
  turns, whole, real, big = 0, 0, 0.0, 2**62 - 900
  cell, tally, list, table = Cell.new(0), Tally.new, [0.0], { count: 0 }
  @count = $count = ensured = 0
  is_done = @is_done = $is_done = false
  catch(:stop) do
    H
  rescue Stop
    nil
  ensure
    ensured += 1
  end
  counts = [whole, real, big - 2**62 + 900, cell.count, tally.count, list[0], table[:count], @count, $count]
  [ensured, counts.all? { it == 0 || it == turns || it == turns + 1 }]
end
3.times { |round| puts "#K #{round} #{case#K}" }
"""

_STEPS = [
    *["whole += 1", "real += 1", "big += 1", "cell.count += 1", "cell = Cell.new(cell.count + 1)", "tally.step"],
    *["list[0] += 1", "list = [list[0] + 1]", "table[:count] += 1", "@count += 1", "$count += 1"],
]
# Each pair of steps is of different counters.
_PAIRS = [f"{first}; {second}" for first in _STEPS[:5] for second in _STEPS[5:]]
_ENDLESS = [
    *["loop { T }", "while true do T end", "(1..).each { T }", "(2**60).times { T }", "1.step { T }"],
    *[
        "[1, 2].cycle { T }",
        "loop { 3.times { T } }",
        "once { T; redo }",
        "begin; T; raise 'again'; rescue RuntimeError; retry; end",
    ],
]
_WATCHING = [
    f"on_signal {{ {flag} = true }}; {loop}"
    for flag in ("is_done", "@is_done", "$is_done")
    for loop in (f"until {flag} do T end", f"loop {{ break if {flag}; T }}")
]

GRAMMAR = Grammar(
    _PRELUDE,
    [_CASE],
    {
        "H": Rule([*["on_signal { R }; L"] * 8, *_WATCHING]),
        "R": Rule(["raise Stop", "throw :stop", "GC.start(full_mark: false); raise Stop", "Thread.main.raise(Stop)"]),
        "L": Rule(_ENDLESS),
        "T": Rule(["S; turns += 1"], depth=2),
        "S": Rule([*_STEPS, *_PAIRS], ["once { S }", "1.times { S }", "begin; S; ensure; nil; end", "-> { S }.()"]),
    },
    fewest_nodes=4,
)
