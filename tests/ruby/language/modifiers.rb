total = 1 + Integer("z") rescue puts "not a number"
p total
