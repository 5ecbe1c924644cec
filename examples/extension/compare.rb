# pyrope ext tarai.rb && ruby --yjit compare.rb
require "benchmark"
require_relative "tarai.so"

# The same source again, under another name and uncompiled.
eval File.read(File.join(__dir__, "tarai.rb")).sub("Tarai", "PlainTarai")

Benchmark.bm(9) do |bench|
  bench.report("CRuby") { PlainTarai.call(13, 6, 0) }
  bench.report("extension") { Tarai.call(13, 6, 0) }
end
