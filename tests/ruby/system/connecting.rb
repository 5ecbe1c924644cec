# Timeouts and fallbacks of connections, all on the loopback interface.
require "socket"

def attempt
  p yield
rescue => error
  p [error.class, error.message.sub(/\d{4,}/, "PORT")]
end

full = Socket.new(:INET, :STREAM)
full.bind(Addrinfo.tcp("127.0.0.1", 0))
full.listen(0)
port = full.local_address.ip_port
queued = Socket.tcp("127.0.0.1", port)
%i[connect_timeout open_timeout].product([Socket.method(:tcp), TCPSocket.method(:new)]) do |option, opener|
  attempt { opener.call("127.0.0.1", port, option => 0.01) }
  attempt { opener.call("localhost", port, option => 0.02) }
end
attempt { Addrinfo.tcp("127.0.0.1", port).connect(timeout: 0.01) }
attempt { Socket.tcp("127.0.0.1", port, open_timeout: 1, resolv_timeout: 1) }
queued.close

server = TCPServer.new("127.0.0.1", 0)
port = server.addr[1]
[true, false].each do |fast_fallback|
  p Socket.tcp("localhost", port, resolv_timeout: 5, fast_fallback:) { it.remote_address.ip_address }
  p TCPSocket.new(nil, port, fast_fallback:).peeraddr[3]
end
server.close
attempt { TCPSocket.new("localhost", port) }
p Socket.tcp_fast_fallback

p Socket::AncillaryData.ip_pktinfo(Addrinfo.ip("127.0.0.1"), 1, Addrinfo.ip("127.0.0.2")).ip_pktinfo
p Socket::AncillaryData.ipv6_pktinfo(Addrinfo.ip("::1"), 1).ipv6_pktinfo
attempt { Addrinfo.allocate.inspect }
attempt { Addrinfo.allocate.pfamily }
attempt { Socket.allocate.local_address }
