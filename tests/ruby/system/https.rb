require "net/http"
require "openssl"

def certificate(name, key, extensions, issuer = nil, issuer_key = key)
  made = OpenSSL::X509::Certificate.new
  made.version = 2
  made.serial = 7
  made.subject = OpenSSL::X509::Name.parse("/CN=#{name}")
  made.issuer = (issuer || made).subject
  made.public_key = key
  made.not_before = Time.utc(2020)
  made.not_after = Time.utc(2120)
  factory = OpenSSL::X509::ExtensionFactory.new(issuer || made, made)
  extensions.each { |oid, value| made.add_extension(factory.create_extension(oid, value)) }
  made.sign(issuer_key, "SHA256")
end

authority_key, key = Array.new(2) { OpenSSL::PKey::EC.generate("prime256v1") }
authority = certificate("Test authority", authority_key, { "basicConstraints" => "critical,CA:TRUE" })
leaf = certificate("server", key, { "subjectAltName" => "DNS:server.test,IP:127.0.0.1" }, authority, authority_key)
leaf = OpenSSL::X509::Certificate.new(leaf.to_pem)
store = OpenSSL::X509::Store.new.add_cert(authority)
p leaf.subject, leaf.issuer.to_s, leaf.serial.to_i, leaf.not_after, leaf.extensions.map(&:to_s), store.verify(leaf)

context = OpenSSL::SSL::SSLContext.new
context.cert = leaf
context.key = OpenSSL::PKey.read(key.to_pem)
listener = TCPServer.new("127.0.0.1", 0)
server = OpenSSL::SSL::SSLServer.new(listener, context)
Thread.new do
  loop do
    peer = server.accept
    request = peer.gets("\r\n\r\n") or next
    body = request.lines.first * 5000
    peer.write("HTTP/1.1 200 OK\r\nContent-Length: #{body.bytesize}\r\n\r\n", body)
    peer.close
  rescue OpenSSL::SSL::SSLError, SystemCallError
    next
  end
end

# Every name is reached at the listener above, with no lookup and no proxy.
attempts = [["server.test", store], ["127.0.0.1", store], ["other.test", store], ["server.test", store.class.new]]
attempts.each do |name, trusted|
  http = Net::HTTP.new(name, listener.addr[1], nil)
  http.ipaddr = "127.0.0.1"
  http.use_ssl = true
  http.cert_store = trusted
  body = http.get("/path").body
  p body.lines.tally
rescue OpenSSL::SSL::SSLError => error
  puts error.message[/certificate verify failed.*/]
end

p OpenSSL::Digest::SHA256.hexdigest("abc"), OpenSSL::HMAC.hexdigest("SHA1", "key", "data")
p OpenSSL::KDF.pbkdf2_hmac("secret", salt: "salt", iterations: 10, length: 8, hash: "sha256").unpack1("H*")
signature = key.sign("SHA256", "message")
p leaf.public_key.verify("SHA256", signature, "message"), leaf.public_key.verify("SHA256", signature, "massage")

def cipher(direction)
  OpenSSL::Cipher.new("aes-128-gcm").send(direction).tap do |cipher|
    cipher.key = "k" * 16
    cipher.iv = "i" * 12
    cipher.auth_data = "header"
  end
end

sealing = cipher(:encrypt)
sealed = sealing.update("plain text") + sealing.final
p sealed.unpack1("H*")
[sealing.auth_tag, "x" * 16].each do |tag|
  opening = cipher(:decrypt)
  opening.auth_tag = tag
  p opening.update(sealed) + opening.final
rescue OpenSSL::Cipher::CipherError => error
  p error.class
end
