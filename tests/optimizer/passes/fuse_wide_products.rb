def subject(n) = (n * 1_103_515_245 + 12_345) % 1_000_000_007 + (n * n & 0xffff)

100.times { |n| subject(n) }
