require "csv"
require "stringio"

def show
  p yield
rescue StandardError => error
  p error.class
end

upload = StringIO.new("\uFEFFsku,count\nA1,3\n")
CSV.foreach(upload, headers: true, encoding: "bom|utf-8") { |row| p row["sku"], row.headers[0].bytes }
io = StringIO.new("\xFF\xFEa\0".b, encoding: "bom|utf-8", binmode: true)
p io.external_encoding, io.pos

p StringIO.new("From: a\r\nTo: b\r\n\r\nbody\r\n").each_line("", chomp: true).to_a
p StringIO.new("\na\n\r\n\nb\r\n").readlines(""), StringIO.new("a\r;b").gets(";", chomp: true)
wide = "a\u010a\nb".encode("UTF-16LE")
p StringIO.new(wide).readlines.map(&:bytes), StringIO.new(wide).gets(nil, 3).bytes
show { StringIO.new(wide).gets(",") }
show { StringIO.new("a").gets(chomped: true) }

io = StringIO.new("".encode("UTF-16BE"))
io.putc(120)
io.ungetc("é")
p io.string.bytes
io = StringIO.new(+"text")
io.string = "".b
p io.external_encoding, io.reopen.string
show { io.freeze.write("more") }

io = StringIO.new(+"text")
io.pos = StringIO::MAX_LENGTH
p io.pos, io.read, io.gets, io.getc, io.eof?
show { io.write("overflows") }

Warning[:deprecated] = true
def Warning.warn(message, **) = puts(message[/literal string will be frozen/])
StringIO.new("chilled").set_encoding(Encoding::BINARY)
StringIO.new("") << "appended"
StringIO.new("chilled") << "overwritten"
