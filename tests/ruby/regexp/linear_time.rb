# Each of these would take hours if it backtracked without memory, or failed slowly at every start.
p(/\A(?:[a-z0-9]+-?){1,63}\z/.match?("#{"a" * 200}!"))
p(/\A([a-z0-9-]*\.?){1,64}\z/.match?("build-server-eu-west-number-twelve_"))
p(/(a?){30}a{30}/.match("a" * 30).offset(0))
p(/(?=(?:a|aa)*b)/ =~ "#{"a" * 100}c")
p(/\A(?:(?>a|b)|a)*\z/ =~ "#{"a" * 100}c")

LONG = "a" * 100_000
[/a*a*b/, /a+z/, /^a*b?a*$/, /^a*?(?>a*a*)$/, /a*(?>a*)ab/, /^a*?(?=a*a*)$/, /^a*?(?!a*a*)$/, /(?<!x)(a|a)*$/].each do |regexp|
  p regexp =~ "#{LONG}xbz"
end
p(/(?:(?=a*)a)*/.match(LONG).end(0))
p(/é*é*b/ =~ "#{"é" * 50_000}xb")
p "#{LONG}x".rindex(/a*a*b/)

p %w[\A[a-z]+\z cat|dog (?<=(a)) (?:a{2,3}){2,3} \X (?=a*) (a)\1 (?=(a)) (?>(a)) (?~a) (a)\g<1> (?:a{20,30})* (?=a*b)]
  .map { Regexp.linear_time?(it) }

JAPANESE = ("あいうえお漢字" * 20_000).encode("Shift_JIS")
p JAPANESE =~ /\bx|^y/, JAPANESE =~ /\A.*x/, JAPANESE.rindex(/\A./)
