"""Exceptions and jumps that leave inlined methods and blocks, while Floats are unboxed and objects are not yet made.

It aims at exceptional edges, and at what a handler sees: locals, `$!`, causes and backtraces.
"""

from tools.differential.grammar import Grammar, Rule

_PRELUDE = """\
class Refusal < StandardError; end
class Detailed < Refusal
  attr_reader :detail
  def initialize(detail = 0) = (@detail = detail; super("detail #{detail}"))
end
class Disguised < StandardError
  def exception(*) = Refusal.new("disguised")
end
module Even
  def self.===(error) = error.message.size.even?
end
Pair = Struct.new(:left, :right)
REUSED = Refusal.new("reused")

def refuse(value) = value % 3 == 0 ? raise(Refusal, "at #{value}") : value
def relay(value) = refuse(value + 1) + 1
def twice = (yield 1; yield 2)
def guarded
  yield
ensure
  $trace << $!.class
end
def swallowing
  yield
rescue Refusal
  -1
end
def toss(value) = value.even? ? throw(:out, value) : value

def note(error)
  lines = error&.backtrace_locations&.map(&:lineno)&.uniq
  $trace << [error.class, (error.message if Refusal === error), error&.cause.class, lines&.first(2)]
end
"""

_CASE = """\
def case#K(round)
  count, sum, pair, list, text = 0, 0.5, Pair.new(round, 1.5), [round], +""
  outcome = catch(:out) do
    4.times do |i|
      B
    end
  rescue => error
    note(error)
  end
  [outcome.class, count, sum, pair.to_a, list, text, $!]
end
7.times { |round| $trace = []; puts "#K #{round} #{case#K(round).inspect} #{$trace}" }
"""

_EFFECTS = [
    *["count += 1", "count += i", "sum += 0.25", "sum *= 1.5", "pair.left += 1", "pair.right += sum"],
    *["pair = Pair.new(count, sum)", "list = [count, sum]", "list << count", "text << 'x'", "note($!)"],
    *["count += refuse(V)", "sum += relay(V)", "pair.left = relay(V)", "count += 6 / (V % 3)", "count += toss(V)"],
    *["count += list.fetch(V % 3).to_i", "sum += [1.5, nil][V % 2]", "count += Integer(%w[1 z 2][V % 3])"],
    *["R if C", "R if C", "R if C", "next if C", "return [count, sum] if C", "throw :out if C"],
]
# No jump is put before a `rescue` modifier: CRuby 4.0 lets the modifier catch what an outer `ensure` then raises.
_STRUCTURES = [
    *["S; S", "S; S; S", "if C then S else S end", "begin; S; ensure; S; end", "(relay(V) rescue (S))"],
    *["begin; S; rescue K => N; S; note(N); end", "begin; S; S; rescue K; S; rescue K, K; S; end"],
    *["begin; S; rescue K; S; else; S; ensure; S; end", "begin; S; rescue *[K, K]; S; raise; end"],
    *[
        "N = 0; begin; S; rescue K; S; retry if (N += 1) < 2; end",
        "begin; S; rescue => pair.right; pair.right = 2.5; end",
    ],
    *["guarded { S }", "count += 1 if swallowing { S } == -1", "twice { S; break if C; S }", "-> { S }.call"],
    *["2.times { S }", "[1, 2].each { S; break if C }", "N = 0; while (N += 1) < 3 do S end", "catch(:out) { S }"],
    *["{ a: 1 }.each { S }", "N = 0; loop { raise StopIteration if (N += 1) > 2; S }", "N = proc { S }; N.call"],
    "pair.then { S }",
]
_RAISES = [
    *["raise Refusal", "raise Refusal, 'no'", 'raise "at #{count}"', "raise Detailed.new(sum)", "raise Detailed, V"],
    *["raise Disguised.new", "raise", "raise Refusal, 'no', cause: nil", "fail ArgumentError", "raise REUSED.dup"],
    *["raise Refusal, 'no', ['here:1']", "raise StopIteration", "raise 5"],
]

GRAMMAR = Grammar(
    _PRELUDE,
    [_CASE],
    {
        "B": Rule(["S"], depth=4),
        "S": Rule(_EFFECTS, _STRUCTURES),
        "R": Rule([f"({each})" for each in _RAISES]),
        "K": Rule(["Refusal", "Refusal", "StandardError", "Detailed", "ZeroDivisionError", "TypeError", "Even"]),
        "C": Rule(["V == 2", "V > 4", "V.odd?", "round > 4", "sum > 2", "$!"]),
        "V": Rule(["i", "round", "count", "(i + round)"]),
    },
)
