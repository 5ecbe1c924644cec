# primitives: true
# pyrope build checksum.rb -lz
# LDFLAGS=-lz pyrope run checksum.rb
module Checksum
  Primitive.cinit! "#include <zlib.h>"

  def self.crc32(text, seed = 0)
    Primitive.cexpr! "ULONG2NUM(crc32_z(NUM2ULONG(seed), (const Bytef *)RSTRING_PTR(text), RSTRING_LEN(text)))"
  end

  def self.bits(number) = Primitive.cexpr!("INT2FIX(__builtin_popcountl(NUM2LONG(number)))")
end

checksum = Checksum.crc32("The quick brown fox jumps over the lazy dog")
puts "#{checksum.to_s(16)} has #{Checksum.bits(checksum)} bits set"
