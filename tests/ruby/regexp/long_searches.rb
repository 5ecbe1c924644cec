# Neither a runaway search nor a deep one may end in a false "no match".
p(/^(a*)*$/ =~ "#{"a" * 2000}x")
p(/^(\w+\s?)*$/ =~ "#{"aaa bbb " * 300}!")
p(/(a|aa)+b|(a+)c/.match("#{"a" * 60}c").captures.map { it&.size })
p(/\A(?:(?=a)a*)*\z/ =~ "#{"a" * 60}c")
p(/"(\\.|[^"\\])*"/.match("\"#{"x" * 300_000}\"").offset(1))
p(Array.new(100) { |index| "key#{index}=1"[/\A(\w+)=/, 1] }.last)
p Regexp.union((1..6000).map { "word#{it}x" }).match?("a word5999x")
p "#{"a" * 300_000}c"[/(.|\n)*?c/].size
