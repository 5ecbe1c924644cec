high = /[\x80-\xff]/n
euc = /\xa4\xa2/e
regexps = [/#{high}x/, /#{high}|#{high}/n, /#{/#{high}/}+/, /a#{euc}/]
regexps += [/#{/a/n}/, /#{"a".b}é/, /#{"\\\\xff".b}/, /#{1}#{:a}#{nil}/]
regexps.each do |regexp|
  p [regexp.source, regexp.encoding, regexp.fixed_encoding?]
end
p "a\xFEx".b =~ /#{high}x/

def attempt
  p yield
rescue ArgumentError, RegexpError, SyntaxError => error
  p error.class
end

first, second = '\xc3', '\xa9'
attempt { /#{first}#{second}/ }
attempt { eval('/\xc3#{}\xa9/') }
attempt { /\xc2\xa1#{euc}/s }
attempt { /#{euc}/u.encoding }
attempt { /#{1}/e.encoding }
attempt { /\x00#{1}\\#{2}/.match?("\x001\\2") }

once = ->(part) { /#{part.call}/o }
p once.call(-> { once.call(-> { "inner" }).source }), once.call(-> { "later" })

tail = /[\x80-\xBF]/n
[/[\xC2-\xDF]#{tail}/n, /#{tail}\xC2/n, /#{first}/n, /\xE0#{tail.source * 2}/n].each { p [it, it.encoding] }
p /a#{1}/n.encoding, /a#{1}/n.match?("a1")
