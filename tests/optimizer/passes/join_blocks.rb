def subject(n) = n + 1

100.times { |n| subject(n) }
