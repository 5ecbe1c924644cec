require "socket"
require "io/nonblock"
$VERBOSE = nil

def show
  p yield
rescue SocketError, TypeError, NoMethodError => error
  puts "#{error.class}: #{error.message}"
end

show { Socket.gethostbyname("127.0.0.1") }
show { TCPSocket.gethostbyname("127.0.0.1") }
show { Socket.gethostbyaddr("\x7f\0\0\1").drop(2) }
show { Socket.gethostbyaddr("\x7f\0\0\1", :INET6) }

show { Addrinfo.new(["AF_INET", 80, "name", "127.0.0.1"], nil, :STREAM, Socket::IPPROTO_TCP) }
show { Addrinfo.new(["AF_INET", 80, "name", "127.0.0.1"], nil, :STREAM, Socket::IPPROTO_UDP) }

show { Socket::AncillaryData.new(:UNIX, :IP, :TTL, "") }
show { Socket::AncillaryData.new(:INET, :IPV6, :NONE, "") }
show { Socket::AncillaryData.new(:INET, :RAW, :TTL, "") }
show { Socket::Option.bool(:INET, :TCP, :NODELAY, true) }
show { Socket::Option.bool(:INET, :TCP, :NONE, true) }
show { UDPSocket.open(&:getpeereid) }

UNIXSocket.pair do |left, right|
  left.nonblock = right.nonblock = false
  p right.read_nonblock(2, exception: false), left.write_nonblock("abc"), right.read_nonblock(2)
  p left.nonblock?, right.nonblock?
  left.close
  p right.read_nonblock(2), right.read_nonblock(2, exception: false)
  show { right.getsockopt(:TCP, :NODELAY) }
end

# Net::FTP reads its listening socket, which `poll` never calls readable.
TCPServer.open("127.0.0.1", 0) do |server|
  other = Thread.new { sleep }
  server.read
rescue Errno::ENOTCONN => error
  p error.class
ensure
  other.kill.join
end
