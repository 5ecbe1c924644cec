require "stringio"

empty = String.new
p empty.capitalize.equal?(empty), empty.swapcase.equal?(empty)

p "a".encode("UTF-16LE").scrub("?")
begin
  String.new("a\0", encoding: "UTF-16LE").scrub("?")
rescue Encoding::CompatibilityError => error
  puts error.message
end

[0, 2].each do |position|
  io = StringIO.new(String.new(encoding: "US-ASCII"))
  io.pos = position
  io.write("é")
  p io.string, io.string.encoding
end
