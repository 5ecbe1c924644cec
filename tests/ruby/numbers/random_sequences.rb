[0, 42, -5, 2**32, 2**32 + 5, 2**64, 2**200 + 1].each do |seed|
  random = Random.new(seed)
  p [random.rand, random.rand(10), random.rand(2**40), random.rand(2**70), random.rand(1.0..2.0), random.rand(1...2.5)]
  p [random.rand(5..9), random.bytes(5), random.dup.rand, Marshal.load(Marshal.dump(random)).rand]
end
srand(0)
p Array.new(700) { rand }.last, rand(100), rand(1..6), [1, 2, 3, 4, 5].shuffle
