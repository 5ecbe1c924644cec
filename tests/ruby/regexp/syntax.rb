# Where Ruby's syntax and meaning differ from PCRE2's.
SUBJECTS = ["aab-c]_1 x\n", "foo\r\nBar\n\n", "é É straße 1²", "नमस्ते ٣ €$",
            "((a)(b))", "/* a */ b */"].freeze

DATA.each_line(chomp: true) do |source|
  regexp = Regexp.new(source)
  puts "#{regexp.inspect} #{regexp.encoding} #{SUBJECTS.map { [it.scan(regexp), it.rindex(regexp)] }}"
rescue RegexpError => error
  puts error.message
end
__END__
^\w+$
\Z
\G\w
\b\w+\b
(?a)\b\w
(?u)\d
\h+
\R
(?m).\z
[[:alpha:]]+
(?i)[[:upper:]]+
[[:punct:]]
\p{Punct}
\p{^Letter}+
[a-z&&[^b]]+
(?<=a)[^a-z&&[^b]]
[a||b~~]+
a{,2}b
a{2}?b
a(?i)b|C
(?x) a a # comment
(?i)STRASSE
(a)(?<n>a)
(?<x>a)|(?<x>b)
(?<x>.)\k<x>
(a\1?){2}
(?<p>\((?:[^()]|\g<p>)*\))
(?<letter>\w)\g<letter>
/\*(?~\*/)\*/
(a)(?~b|\s)(.)
(a)?(?(1)a|b)
a\Kb
\xc3\xa9|\u{61 62}
[\w-a]
[b-a]
[[:foo:]]
a{2,1}
(?<x>a)\1
\k<missing>
(?<=a*)b
\p{Missing}
\xc3
