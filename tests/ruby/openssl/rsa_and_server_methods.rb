# RSA padding schemes and components, and the setters that a server calls.
require "openssl"
key = OpenSSL::PKey::RSA.new(1024)
def attempt = p((yield rescue $!.class))
attempt { key.public_decrypt(key.private_encrypt("x")) }
attempt { key.verify_pss("SHA256", key.sign_pss("SHA256", "x", salt_length: :digest, mgf1_hash: "SHA256"), "x", salt_length: :auto, mgf1_hash: "SHA256") }
attempt { key.params.size }
attempt { OpenSSL::PKey::RSA.new(OpenSSL::ASN1.decode(key.public_to_der).value[1].value).n == key.n }
attempt { OpenSSL::Cipher.ciphers.include?("aes-256-gcm") }
attempt { OpenSSL::X509::Extension.new("1.2.3", "\x05\x00").oid }
attempt { %i[add_certificate client_ca= ciphersuites= security_level=].map { OpenSSL::SSL::SSLContext.method_defined?(it) } }
