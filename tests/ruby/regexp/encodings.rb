def attempt
  yield.inspect
rescue StandardError => error
  "#{error.class}: #{error.message}"
end

%w[Shift_JIS EUC-JP UTF-16LE UTF-32BE].each do |name|
  text = "aあ漢字ソb".encode(name)
  match = Regexp.new("[亜-熙]+(.)".encode(name)).match(text)
  p [match&.offset(0), match&.byteoffset(1)]
  p text.gsub(Regexp.new("(あ|b)".encode(name)), '<\1>'.encode(name)).encode("UTF-8")
end
p "é".encode("ISO-8859-1") =~ /[[:alpha:]]/, "é".b =~ /[[:alpha:]]/, "\xff".b =~ /\xff/n
puts attempt { "\xff" =~ /a/ }, attempt { "\xff".b =~ /é/ }, attempt { "a".encode("UTF-16LE") =~ /a/ }
text = +"abc"
match = text.match(/b/)
text.replace("xyz")
p match.pre_match, match.string
