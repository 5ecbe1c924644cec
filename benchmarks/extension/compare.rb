# pyrope ext work.rb && ruby --yjit compare.rb
require_relative "work.so"

# The same source again, under another name and uncompiled.
eval File.read(File.join(__dir__, "work.rb")).sub("Work", "PlainWork")

INTEGERS = (1..1_000_000).to_a
FLOATS = INTEGERS.map(&:to_f)
TEXT = "the quick brown fox " * 10_000

# Each has its count of calls. The text is evaluated once for each module, so that YJIT sees one receiver at each call.
CASES = {
  "tarai(13, 6, 0)" => 1,
  "tarai(1, 2, 3)" => 2_000_000,
  "escape_time(-0.1, 0.1)" => 500,
  "count_vowels(TEXT)" => 5,
  "sum(INTEGERS)" => 10,
  "sum(FLOATS)" => 10,
  "search(INTEGERS, it * 7919 % 1_000_000)" => 500_000
}.freeze

def measure(work, call, count)
  run = eval("-> { result = nil; #{count}.times { |it| result = #{work}.#{call} }; result }")
  Array.new(5) do
    started = Process.clock_gettime(Process::CLOCK_PROCESS_CPUTIME_ID, :nanosecond)
    result = run.call
    [(Process.clock_gettime(Process::CLOCK_PROCESS_CPUTIME_ID, :nanosecond) - started) / count, result]
  end.min
end

CASES.each do |call, count|
  (plain, expected), (compiled, result) = [PlainWork, Work].map { |work| measure(work, call, count) }
  abort "#{call} gave #{result}, not #{expected}" unless result == expected
  printf "%-42s %12d ns %12d ns %6.2fx\n", call, plain, compiled, plain.fdiv(compiled)
end
