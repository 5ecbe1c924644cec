require "stringio"
require "tmpdir"
require "zlib"

def show
  p yield
rescue StandardError => error
  p error
end

def reader(bytes, **options) = Zlib::GzipReader.new(StringIO.new(bytes), **options)

# After NeedDict, Inflate goes on with the input that it already had.
words = "temperature humidity"
deflater = Zlib::Deflate.new
deflater.set_dictionary(words)
inflater = Zlib::Inflate.new
show { inflater.inflate(deflater.deflate("humidity 40 temperature 21", Zlib::FINISH)) }
inflater.set_dictionary(words)
p inflater.inflate("")

buffer = +""
sizes = []
Zlib::Inflate.new.inflate(Zlib.deflate("z" * 40_000), buffer:) { sizes << [it.size, it.equal?(buffer)] }
p sizes
show { Zlib.inflate(Zlib.deflate("cut short").chop) }
noise = Random.new(1).bytes(70_000)
p [0, 1, 16_384, 32_768, 70_000].map { |size| Zlib.inflate(Zlib.deflate(noise[0, size], 0)) == noise[0, size] }

# A limit bounds how much is inflated.
io = StringIO.new(Zlib.gzip("a" * 10_000_000))
p Zlib::GzipReader.new(io).gets(10), io.pos < io.size / 2

text = reader(Zlib.gzip("één\n\n\ntwee--drie\n"), encoding: "UTF-8")
p text.gets(1), text.gets(""), $_, text.crc, text.pos, text.ungetc("<")
p text.gets("--"), text.lineno, text.read, text.crc

options = { external_encoding: "ISO-8859-1", internal_encoding: "UTF-8" }
p reader(Zlib.gzip("\xE9"), **options).read.bytes, reader(Zlib.gzip("\xE9"), encoding: "ISO-8859-1:UTF-8").getc.bytes
p reader(Zlib.gzip("é\n".encode("UTF-16")), encoding: "UTF-16:UTF-8").read.bytes
writer = Zlib::GzipWriter.new(StringIO.new("".b), nil, nil, **options)
writer.write("é")
p Zlib.gunzip(writer.finish.string).bytes
show { reader(Zlib.gzip(""), external_encoding: "no such encoding") }

Dir.mktmpdir do |folder|
  path = File.join(folder, "notes.gz")
  Zlib::GzipWriter.open(path, 9) { it.orig_name = "notes" and it.write("naïve\n") }
  Zlib::GzipReader.open(path, encoding: "UTF-8") { p it.gets.size, it.level, it.orig_name, it.path == path }
end

whole = Zlib.gzip("checked")
damaged = whole.dup.tap { it.setbyte(-6, 0) }
show { reader(damaged).then { [it.read, it.close] } }
[whole[0, 3], whole[0, 12], whole[..-9], whole[..-2], damaged].each do |bytes|
  show { reader(bytes).each_byte.count }
  show { Zlib.gunzip(bytes) }
end
