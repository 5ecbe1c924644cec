random = Random.new(3)
times = Array.new(400) { Time.at(random.rand(-2**35..2**35), random.rand(10**9), :nsec) + [0, 0.1].sample(random:) }
p times.map(&:to_f).pack("G*").sum(32)
p times.each_cons(2).map { |first, second| first - second }.pack("G*").sum(32)
