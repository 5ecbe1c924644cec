high = /[\x80-\xff]/n
euc = /\xa4\xa2/e
regexps = [/#{high}x/, /#{high}|#{high}/n, /#{/#{high}/}+/, /a#{euc}/]
regexps += [/#{/a/n}/, /#{"a".b}é/, /#{"\\\\xff".b}/, /#{1}#{:a}#{nil}/]
regexps.each do |regexp|
  p [regexp.source, regexp.encoding, regexp.fixed_encoding?]
end
p "a\xFEx".b =~ /#{high}x/
