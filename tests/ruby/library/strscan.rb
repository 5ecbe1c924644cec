require "strscan"

scanner = StringScanner.new("clé = 42; next")
p scanner.scan(/(?<key>\p{L}+)\s*/), scanner[:key], scanner.pos, scanner.charpos, scanner.scan(/x/), scanner.matched?
p scanner.skip("="), scanner.check(/\A /), scanner.scan(/^ /), scanner.scan_integer, scanner
p scanner.scan_until(/n(e)(z)?/), scanner.pre_match, scanner.captures, scanner.unscan.rest, scanner.getch, $~
p StringScanner.new("ab", fixed_anchor: true).tap(&:getch).scan(/\Ab/), scanner.terminate.eos?

scanner = StringScanner.new("12 apples")
p(%i[reset terminate unscan].map { |step| scanner.reset.scan(/(?<count>\d+)/) && scanner.send(step).named_captures })
scanner.reset.scan(/\d/)
copy = scanner.dup
p copy.scan(/\d/), copy.pos, scanner.pos, scanner.matched

blank = StringScanner.allocate
p blank, blank.fixed_anchor?
[[:eos?], [:pos], [:scan, /a/], [:scan, "a"], [:peek, 1], [:getch], [:matched], [:[], 0], [:reset], [:<<, "a"]].each do |call|
  blank.send(*call)
rescue ArgumentError => error
  puts error.message
end
blank.string = "ab"
p blank.scan(/a/), blank
