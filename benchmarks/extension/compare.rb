# pyrope ext work.rb && ruby --yjit --yjit-call-threshold=1 compare.rb
require "rbconfig"
require "tmpdir"
require_relative "work.so"

Dir.mktmpdir do |folder|
  headers = RbConfig::CONFIG.values_at("rubyhdrdir", "rubyarchhdrdir").map { |each| "-I#{each}" }
  library = File.join(folder, "by_hand.so")
  system("cc", "-O2", "-shared", "-fPIC", *headers, File.join(__dir__, "by_hand.c"), "-o", library, exception: true)
  require library
end

# The same source again, under another name and uncompiled.
eval File.read(File.join(__dir__, "work.rb")).sub("Work", "PlainWork")

INTEGERS = (1..1_000_000).to_a
FLOATS = INTEGERS.map(&:to_f)
TEXT = "the quick brown fox " * 10_000

# Each has its count of calls. The text is evaluated once for each module, so that YJIT sees one receiver at each call.
CASES = {
  "tarai(18, 10, 5)" => 1,
  "tarai(1, 2, 3)" => 10_000_000,
  "escape_time(-0.1, 0.1)" => 500,
  "count_vowels(TEXT)" => 5,
  "sum(INTEGERS)" => 10,
  "sum(FLOATS)" => 10,
  "search(INTEGERS, i * 7919 % 1_000_000)" => 500_000
}.freeze

def measure(work, call, count)
  run = eval("-> { i = 0; result = nil; (result = #{work}.#{call}; i += 1) while i < #{count}; result }")
  Array.new(5) do
    started = Process.clock_gettime(Process::CLOCK_PROCESS_CPUTIME_ID, :nanosecond)
    result = run.call
    [(Process.clock_gettime(Process::CLOCK_PROCESS_CPUTIME_ID, :nanosecond) - started).fdiv(count), result]
  end.min
end

CASES.each do |call, count|
  (plain, expected), (compiled, result) = [PlainWork, Work].map { |work| measure(work, call, count) }
  abort "#{call} gave #{result}, not #{expected}" unless result == expected
  by_hand = format("   in C: %.1f ns", measure(WorkInC, call, count).first) if call.start_with?("tarai")
  printf "%-42s %14.1f ns %14.1f ns %6.2fx%s\n", call, plain, compiled, plain / compiled, by_hand
end
