# Shorter ways for Strings, Floats and small Hashes give what the general ones do.
def letters = ("a".."z")
p letters.equal?(letters), letters.begin.frozen?, letters.first(2)
p ["", "a", "az", "m", "z", "za", "`", "é", "é".b, :m, 1, nil].map { [("a".."z") === it, ("a"..."z").cover?(it)] }
p %w[7 q Q ! ÿ].map { case it when "0".."9" then :digit when "a".."z" then :lower when "é".."ž" then :wide end }
p ["b", "\xff", "", "a", "ab", "é"].sort
p ("a".."z") === Class.new(String) { def <=>(_) = 1 }.new("m")

numbers = [0, -1, 2, -2**62, 2**62 - 1, 2**62, -2**64 - 1]
p numbers.map(&:even?), numbers.map(&:odd?), numbers.map { |n| [0, 61, 62, 63, 64, 200].map { n.send(:[], it) }.join }
p (0..18).flat_map { [10**it - 1, 10**it, -10**it, 2**(it * 3 + 7), 2**(it * 3 + 8) - 1] }.all? { "<#{it}>" == "<" + it.to_s + ">" }

floats = Array.new(40) { (it * 37 % 11) / 2.0 }
p floats.each_with_index.max_by(3, &:first), floats.each_with_index.min_by(3, &:first), [0.0, -0.0, 1.5].each_with_index.min_by(2, &:first)
p((floats + [Float::NAN]).max_by(2, &:itself)) rescue p $!.class

buffer = +""
p %w[a b a].uniq { buffer.replace(it) }, buffer.frozen?, %w[a b a].each.uniq, [1, 1.0, "a", "a", [1], [1]].uniq
words = Array.new(40) { "w#{it % 25}" }
p words - words.first(20), words & words.last(18), words.none?(&:frozen?)

original = { a: 1, "b" => 2, c: 3 }.tap { it.delete(:a) }
copies = [original.dup, original.merge(d: 4), original.merge((1..9).to_h { [it, it] }), original.reject { |key, _| key == :c }]
copies.each { it[:e] = 5 }
p original, copies, { "k" => 1 }.compare_by_identity.dup.then { [it.compare_by_identity?, it["k".dup]] }
