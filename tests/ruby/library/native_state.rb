# Objects with native state: a copy, a closed one, a second `initialize` and a bare `allocate` never share or crash.
require "digest"
require "json"
require "psych"
require "stringio"
require "zlib"

def show
  p yield
rescue StandardError => error
  p error.class
end

first = Zlib::Deflate.new
head = first.deflate("common ")
second = first.clone
p Zlib.inflate(head + first.deflate("one", Zlib::FINISH))
first.close
p Zlib.inflate(head + second.deflate("two", Zlib::FINISH))
show { first.dup }

forgetful = Class.new(Zlib::Deflate) { def initialize_copy(_) = self }.new
p forgetful.dup.closed?, forgetful.closed?
p Zlib.inflate(Zlib::Deflate.new.freeze.deflate("frozen", Zlib::FINISH))

packed = Zlib.deflate("a" * 100_000)
inflater = Zlib::Inflate.new
show { inflater.dup.inflate(packed) }
show { inflater.inflate(packed) { inflater.inflate("") } }
inflater.send(:initialize)
inflater.reset
show { inflater.inflate(packed) { inflater.finish } }
inflater.reset
begin
  inflater.inflate(packed) { inflater.close }
rescue Zlib::Error
  p inflater.closed?
end

writer = Zlib::GzipWriter.new(StringIO.new("".b))
writer << "one\ntwo\n"
show { writer.dup.write("lost") }
zipped = writer.close.string
p writer.close, Zlib.gunzip(zipped)
reader = Zlib::GzipReader.new(StringIO.new(zipped))
show { reader.dup.read }
show { reader.each_byte { reader.close } }

[Zlib::Deflate, Zlib::Inflate, Zlib::GzipReader, Zlib::GzipWriter, StringIO].each do |kind|
  names = %i[closed? close finish reset flush read pos total_in avail_in avail_out crc unused rewind sync_point? gets]
  names -= %i[total_in] if kind <= Zlib::GzipFile
  p(names.select { kind.method_defined?(it) }.to_h { |name| [name, (kind.allocate.send(name) rescue $!.class)] })
end

digest = Digest::SHA256.new << "a" * 2000
p (digest.dup << "b") == digest, digest == Digest::SHA256.hexdigest("a" * 2000)
forgetful = Class.new(Digest::MD5) { def initialize_copy(_) = self }.new << "kept"
forgetful.dup << "more"
p forgetful.hexdigest! == Digest::MD5.hexdigest("kept"), Digest::MD5.allocate.freeze << "a"
show { Digest::MD5.new.send(:initialize_copy, digest) }

emitter = Psych::Emitter.new(StringIO.new)
emitter.indentation = 5
copy = emitter.dup
p copy.indentation
copy.indentation = 7
p emitter.indentation, Psych::Emitter.allocate.line_width
parser = Psych::Parser.new.tap { it.parse("a: 1\n") }
p parser.mark.line, parser.dup.mark.line

p JSON::Ext::ParserConfig.allocate.parse("[[1]]"), JSON::State.allocate.generate([1])
