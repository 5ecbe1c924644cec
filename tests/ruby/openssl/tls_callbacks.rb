# Each of a context's blocks is honoured, and one that fails never lets a connection through.
require "openssl"
include OpenSSL
KEY = PKey::EC.generate("prime256v1")

def certificate(name)
  result = X509::Certificate.new
  result.version, result.serial, result.public_key = 2, 1, KEY
  result.subject = result.issuer = X509::Name.new([["CN", name]])
  result.not_before, result.not_after = Time.now - 60, Time.now + 600
  result.sign(KEY, "SHA256")
end

MAIN, OTHER = certificate("main.test"), certificate("other.test")
STORE = X509::Store.new.add_cert(MAIN).add_cert(OTHER)

def context(**settings) = SSL::SSLContext.new.tap { |result| settings.each { result.send("#{_1}=", _2) } }
def server(**) = context(cert: MAIN, key: KEY, **)
def client(**) = context(verify_mode: SSL::VERIFY_PEER, verify_hostname: true, cert_store: STORE, **)

def connect(server, client, host: "main.test", session: nil)
  near, far = UNIXSocket.pair
  thread = Thread.new do
    SSL::SSLSocket.new(far, server).accept.tap { _1.puts(_1.peer_cert&.subject) }.close
  rescue StandardError => error
    error.class unless error.is_a?(SSL::SSLError) || error.is_a?(SystemCallError)
  ensure
    far.close
  end
  socket = SSL::SSLSocket.new(near, client)
  socket.hostname = host
  socket.session = session if session
  line = socket.connect.gets
  block_given? ? yield(socket) : line
rescue SSL::SSLError, SystemCallError
  near.close
  [:refused, thread.value]
ensure
  thread.join
end

$stderr.reopen(File::NULL)
p connect(server, client), connect(server, client, host: "wrong.test")
p connect(server, client(verify_callback: proc { false })), connect(server, client(verify_callback: proc { :truthy }))
p connect(server, client(verify_callback: proc { raise "broken" }))
seen = []
forgiving = client(verify_callback: ->(trusted, store) { seen << [trusted, store.error]; Thread.pass; GC.start; true })
p connect(server, forgiving, host: "wrong.test"), seen

other = context(cert: OTHER, key: KEY)
by_name = server(servername_cb: ->((_socket, name)) { other if name == "other.test" })
p connect(by_name, client, host: "other.test") { _1.peer_cert.subject }
p connect(server(servername_cb: proc { raise IndexError }), client)
p connect(server(servername_cb: proc { :nonsense }), client)

offering = client(alpn_protocols: %w[h2 http/1.1])
p connect(server(alpn_select_cb: :last.to_proc), offering, &:alpn_protocol)
p connect(server(alpn_select_cb: proc { nil }), offering)

demanding = server(verify_mode: SSL::VERIFY_PEER | SSL::VERIFY_FAIL_IF_NO_PEER_CERT, cert_store: STORE)
p connect(demanding, client), connect(demanding, client(client_cert_cb: proc { [OTHER, KEY] }))
p connect(server(max_version: :TLS1_2), client(min_version: :TLS1_3))

sessions, secrets = [], []
resuming = server(session_id_context: "test")
keeping = client(session_cache_mode: SSL::SSLContext::SESSION_CACHE_CLIENT, session_new_cb: proc { sessions << _2 },
                 keylog_cb: proc { secrets << _2[/\w+/] })
p connect(resuming, keeping, &:session_reused?), connect(resuming, keeping, session: sessions.last, &:session_reused?)
p secrets.include?("CLIENT_TRAFFIC_SECRET_0")
p connect(server, client) { |socket| socket.io.close; socket.sysread(1) rescue :closed }

rsa, parameters = PKey::RSA.new(2048), PKey.generate_parameters("DH", dh_param: "ffdhe3072")
identity = MAIN.dup.tap { _1.public_key = rsa }.sign(rsa, "SHA256")
[{ tmp_dh: parameters }, { tmp_dh_callback: proc { parameters } }].each do |setting|
  finite = server(cert: identity, key: rsa, max_version: :TLS1_2, ciphers: "DHE", **setting)
  p connect(finite, context(ciphers: "DHE")) { _1.tmp_key.p.num_bits }
end
