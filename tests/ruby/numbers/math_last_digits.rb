# Other libraries than glibc's round some of each of these differently.
numbers = Array.new(30) { 0.31 * it + 0.07 }
%i[sin cos tan atan exp log log2 log10 cosh].each { |name| p name, numbers.map { Math.send(name, it) } }
%i[asin acos tanh].each { |name| p name, numbers.map { Math.send(name, it / 10) } }
p numbers.map { Math.atan2(it, 3) }, numbers.map { it**1.7 }
