require "digest"
require "stringio"
require "yaml"
require "zlib"

p Digest::MD5.hexdigest("abc"), Digest::SHA1.base64digest("abc"), (Digest::SHA256.new << "a").dup.update("bc")

text = "line\n" * 20_000
p Zlib.crc32(text), Zlib.adler32(text), Zlib.inflate(Zlib.deflate(text)) == text, Zlib.gunzip(Zlib.gzip(text)) == text
p Zlib::GzipReader.new(StringIO.new(Zlib.gzip(text))).each_line.count, (Zlib.inflate("nonsense") rescue $!)

value = YAML.safe_load("list: &a [1, 2.5, ~, yes, 'é']\ncopy: *a\ntext: |\n  two\n  lines\n", aliases: true)
p value, (YAML.load("a: [") rescue $!)
puts value.merge(symbol: :name, range: 1..2).to_yaml
