# What PCRE2 refuses, or would match otherwise. Each search is repeated until it would run as machine code.
def show(source, subject)
  regexp = Regexp.new(source)
  results = Array.new(50) { regexp.match(subject)&.then { |match| [match.begin(0), *match] } }
  puts "#{source[0, 60]} #{results.uniq}"
rescue RegexpError => error
  puts error.message[0, 80]
end

p "ab".sub(Regexp.new('(?<=\Ka)b'), "-")
show "(?<=#{(1..3000).map { "w#{it}" }.join("|")})z", "w2999z"
show "#{"(?:" * 500}a#{")" * 500}+", "baa"
p Regexp.new("\\A(?:ab?){70000}\\z").match?("a" * 70_000)
show '\A(?<n>.|X\g<n>)(?<x>\g<n>){0}(?<y>\k<n+1>){0}\g<x>\g<y>\z', "XaXXbXXb"
show "(?~(a|c)c|x)", "abacb"
show "(a*)*", "aab"
show "(?:(a)|()|b)*c", "abc"
show "(?:^|a){0,20}b", "ab"
show ".+(?>a?)a", "baa"
show "(?<=a{1,2})b", "ab"
show '\g<0>', "a"
show '(a|\g<1>b)', "a"
show '(a\g<1>)', "a"
