def subject(n)
  byte = n & 255
  (byte * byte + 1) % 7 + n
end

100.times { |n| subject(n) }
