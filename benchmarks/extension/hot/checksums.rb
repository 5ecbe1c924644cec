# Bytes and bits.
module Checksums
  TABLE = Array.new(256) { |n| 8.times.inject(n) { |c, _| c.odd? ? 0xedb88320 ^ (c >> 1) : c >> 1 } }.freeze
  MODULUS = 1_000_000_007

  def self.crc32(text)
    crc = 0xffffffff
    text.each_byte { |byte| crc = TABLE[(crc ^ byte) & 0xff] ^ (crc >> 8) }
    crc ^ 0xffffffff
  end

  def self.polynomial(text) = text.bytes.reduce(0) { |hash, byte| (hash * 257 + byte) % MODULUS }

  def self.run_lengths(text)
    encoded = +""
    start = 0
    for position in 1..text.size
      next if text[position] == text[start]

      encoded << (position - start).to_s << text[start]
      start = position
    end
    encoded
  end
end
__END__
random = Random.new(8)
text = Array.new(20_000) { (97 + random.rand(26)).chr * (1 + random.rand(9)) }.join
Array.new(15) { [Checksums.crc32(text), Checksums.polynomial(text), Checksums.run_lengths(text).size] }.last
