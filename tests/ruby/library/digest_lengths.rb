# Each algorithm at the edges of its blocks and of the runtime's buffer, whole, in uneven pieces, and interleaved.
require "digest"

text = Random.new(1).bytes(40_000)
%i[MD5 RMD160 SHA1 SHA256 SHA384 SHA512].each do |name|
  algorithm = Digest(name)
  wholes = [*0..260, 16_383, 16_384, 16_385, 40_000].map { algorithm.digest(text.byteslice(0, it)) }
  running, other = algorithm.new, algorithm.new
  partial = (1..200).map do |count|
    other << "x"
    (running << text.byteslice(count, count * 91)).dup.update("end").digest
  end
  p [name, running.digest_length, running.block_length, other.hexdigest!, other == algorithm.new]
  puts Digest::MD5.hexdigest(wholes.join), Digest::MD5.hexdigest(partial.join)
end
