def shown
  p yield
rescue ArgumentError, RangeError => error
  puts error.message
end

[5.., 4..2, 7...-3, 2...2, 1..0].each { |range| shown { [[1, 2, 3].fill(0, range), [1, 2, 3].fill(range) { -it }] } }
shown { [[1].fill(0, 5, 0), [1].fill(0, 5, -1), [1].fill(0, 5)] }
shown { [4, 0.0, nil].minmax }
shown { (nil..nil).minmax }
