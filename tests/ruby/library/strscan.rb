require "strscan"

scanner = StringScanner.new("clé = 42; next")
p scanner.scan(/(?<key>\p{L}+)\s*/), scanner[:key], scanner.pos, scanner.charpos, scanner.scan(/x/), scanner.matched?
p scanner.skip("="), scanner.check(/\A /), scanner.scan(/^ /), scanner.scan_integer, scanner
p scanner.scan_until(/n(e)(z)?/), scanner.pre_match, scanner.captures, scanner.unscan.rest, scanner.getch, $~
p StringScanner.new("ab", fixed_anchor: true).tap(&:getch).scan(/\Ab/), scanner.terminate.eos?
