require "socket"

def failure
  yield
rescue StandardError => error
  puts "#{error.class}: #{error.message.gsub(/\d{4,}/, "PORT")}"
end

server = TCPServer.new("127.0.0.1", 0)
port = server.addr[1]
p server.accept_nonblock(exception: false)
echo = Thread.new { 3.times { server.accept.then { |peer| peer.write(peer.read.upcase) && peer.close } } }
TCPSocket.open("127.0.0.1", port) do |client|
  client.setsockopt(:TCP, :NODELAY, true)
  p client.getsockopt(:TCP, :NODELAY), client.peeraddr.values_at(0, 2, 3), client.sync, client.external_encoding
  failure { client.read_nonblock(1) }
  client.write("x" * 500_000)
  client.close_write
  p client.read.count("X"), client.recv(1)
end
Socket.tcp("127.0.0.1", port, connect_timeout: 1) do |client|
  client.send("hi", 0)
  client.shutdown(:WR)
  p client.gets
end
raw = Socket.new(:INET, :STREAM)
raw.wait_writable if raw.connect_nonblock(Socket.sockaddr_in(port, "127.0.0.1"), exception: false) == :wait_writable
p raw.remote_address.ip_port == port
raw.close
echo.join
failure { TCPServer.new("127.0.0.1", port) }
server.close
failure { TCPSocket.new("127.0.0.1", port) }

receiver = UDPSocket.new
receiver.bind("127.0.0.1", 0)
UDPSocket.open { |sender| sender.send("datagram", 0, "127.0.0.1", receiver.addr[1]) }
data, from = receiver.recvfrom(100)
p data, from[3], receiver.recvfrom_nonblock(1, exception: false)

UNIXSocket.pair do |left, right|
  reader, writer = IO.pipe
  left.send_io(writer)
  right.recv_io.then { |passed| passed.syswrite("through a passed descriptor\n") }
  p reader.gets, left.addr, left.getpeereid == [Process.euid, Process.egid]
  left.sendmsg("rights", 0, nil, Socket::AncillaryData.unix_rights(reader))
  message, _, _, control = right.recvmsg(scm_rights: true)
  p message, control.unix_rights.map(&:class)
end

path = "/tmp/pyrope-socket-#{Process.pid}"
Socket.unix_server_socket(path) do |listener|
  UNIXSocket.open(path) { |client| client.puts "by name" }
  p File.socket?(path), listener.accept[0].gets
end
failure { UNIXSocket.new("/no/such/socket") }

p Addrinfo.tcp("127.0.0.1", 80), Addrinfo.udp("::1", 53), Addrinfo.ip("10.1.2.3").ipv4_private?, Addrinfo.unix("/a")
p Addrinfo.ip("::ffff:192.0.2.1").ipv6_to_ipv4, Marshal.load(Marshal.dump(Addrinfo.tcp("::1", 1)))
p Socket.unpack_sockaddr_in(Socket.sockaddr_in(80, "127.0.0.1")), Socket.getaddrinfo("127.0.0.1", 80, :INET, :STREAM)
p Socket::Option.linger(true, 3), Socket::EAI_NONAME, Socket::INADDR_BROADCAST
failure { Addrinfo.getaddrinfo("not a number", 80, nil, nil, nil, Socket::AI_NUMERICHOST) }
failure { Socket.new(:NOPE, :STREAM) }
