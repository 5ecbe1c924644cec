def subject(counts, key) = counts[key] += 1

counts = Hash.new(0)
100.times { subject(counts, it % 7) }
