# A string goes on appending in place after a match or a copy has shared its bytes. No sharer may notice.
text = +""
earlier = []
changes = [
  -> { text << "tail" }, -> { text << 33 }, -> { text.setbyte(-1, 63) }, -> { text.chop! }, -> { text << "again" },
  -> { text.slice!(0, 3) }, -> { text.concat(text[0, 20]) }, -> { text.insert(-2, "é") }, -> { text.append_as_bytes(65) }
]
text << "x" * 200
(changes * 3).each do |change|
  text =~ /x/
  copy = text.dup
  earlier << [$~.string, text.bytes]
  change.call
  copy << "own"
  earlier << [copy, earlier.last[1] + "own".bytes]
end
p earlier.all? { |string, bytes| string.bytes == bytes }
puts text
