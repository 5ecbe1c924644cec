# Objects that were only allocated, copied or initialized twice never crash, and copies share nothing.
require "openssl"
include OpenSSL

def outcome
  yield
rescue StandardError => error
  error.class
end

p outcome { OpenSSL::Digest.allocate.update("a") }, outcome { Cipher.allocate.final }
p outcome { PKey::RSA.allocate.n }, outcome { SSL::Session.allocate.id }
p outcome { SSL::SSLSocket.allocate.pending }
p X509::Certificate.allocate.extensions, X509::Name.allocate.to_a, BN.allocate.to_i

name = X509::Name.new([%w[CN a]])
certificate = X509::Certificate.new
certificate.subject = name
name.dup.add_entry("O", "copy")
certificate.subject.add_entry("O", "taken out")
p name, certificate.subject

number = BN.new(1)
number.dup.set_bit!(4)
p number.to_i

[OpenSSL::Digest.new("SHA256"), HMAC.new("key", "SHA256")].each do |original|
  before = original.update("a").hexdigest
  original.dup.update("b")
  p original.hexdigest == before
end

cipher = Cipher.new("aes-128-ctr").encrypt
cipher.key, cipher.iv = "k" * 16, "i" * 16
p cipher.dup.update("text") == cipher.update("text")

key = PKey::EC.generate("prime256v1")
p outcome { key.send(:initialize, "secp384r1") }, outcome { cipher.send(:initialize, "aes-128-cbc") }
p outcome { SSL::SSLContext.new.dup }, outcome { X509::Store.new.dup }
p outcome { certificate.subject = key }, outcome { key.derive(name) }

certificate.issuer, certificate.public_key = name, key
certificate.not_before, certificate.not_after = Time.now - 60, Time.now + 600
store, escaped = X509::Store.new.add_cert(certificate.sign(key, "SHA256")), nil
p store.verify(certificate) { |trusted, context| (escaped = context) && trusted }, outcome { escaped.current_cert }
p store.verify(certificate), OpenSSL.errors

# `include OpenSSL` does not hide Digest from its own library.
p ::Digest::SHA384.hexdigest("a")[0, 8]
