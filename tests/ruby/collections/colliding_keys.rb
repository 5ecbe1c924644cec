# Keys that collide under the usual weak hash functions still get codes that differ in their low bits.
numbers = 1..2000
{
  shifted: numbers.map { it << 32 },
  bignums: numbers.map { (it << 64) + it },
  floats: numbers.map { it * 2.0**200 },
  strings: %w[Aa BB].repeated_permutation(11).map(&:join),
  zeros: numbers.map { "\0" * it },
  pairs: numbers.map { [it, it] },
  permutations: [*1..7].permutation.first(2000),
  hashes: numbers.map { { it => it } },
  sets: numbers.map { Set[it, -it] },
  ranges: numbers.map { it..it },
  complexes: numbers.map { Complex(it, it) }
}.each do |name, keys|
  puts "#{name}: #{keys.map { it.hash & 0xfff }.tally.values.max < 16}"
end
