require "stringio"

io = StringIO.new(+"one\r\ntwo\n\n\nthrée")
p io.gets(chomp: true), $_, io.lineno, io.gets(""), io.gets(4), io.eof?, io.getc, io.getc
io.pos = 20
io << "end" << 1
p io.string, io.rewind, io.read(3), io.ungetc("ab"), io.readlines("\n", 5).first(2), io.read, io.read(1)
io.close_write
p((io.write("x") rescue $!), (StringIO.new("".freeze, "w") rescue $!))
output = StringIO.new
output.puts 1, [2, [3]]
output.printf("%03d", 4)
p output.string, output.string.encoding, output.truncate(2), output.string
