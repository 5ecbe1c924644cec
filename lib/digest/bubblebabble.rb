# autoload: Internal::Library_digest__bubblebabble

module Digest
  # Antti Huima's Bubble Babble: each two bytes become five letters, with a running checksum in the vowels.
  def bubblebabble(bytes)
    vowels = "aeiouy"
    consonants = "bcdfghklmnprstvzx"
    checksum = 1
    text = "x".b
    bytes = Convert.to_str(bytes).bytes
    bytes.each_slice(2) do |first, second|
      text << vowels[((first >> 6) + checksum) % 6] << consonants[(first >> 2) & 15]
      text << vowels[((first & 3) + (checksum / 6)) % 6]
      next unless second

      text << consonants[second >> 4] << "-" << consonants[second & 15]
      checksum = ((checksum * 5) + (first * 7) + second) % 36
    end
    text << vowels[checksum % 6] << "x" << vowels[checksum / 6] if bytes.size.even?
    text << "x"
  end
  module_function :bubblebabble

  module Instance
    def bubblebabble = Digest.bubblebabble(digest)
  end

  class Class
    def self.bubblebabble(...) = Digest.bubblebabble(digest(...))
  end
end
