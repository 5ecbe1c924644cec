# autoload: Internal::Library_socket

class IPSocket < BasicSocket
  undef_method :getpeereid

  def self.getaddress(host) = SocketAddresses.resolve(host, nil)[0].ip_address

  def addr(reverse_lookup = nil) = __describe(getsockname, reverse_lookup)
  def peeraddr(reverse_lookup = nil) = __describe(getpeername, reverse_lookup)

  def __describe(address, reverse_lookup = nil)
    SocketAddresses.describe(address, SocketAddresses.wants_name?(reverse_lookup, !@__numeric)) unless address.empty?
  end

  def recvfrom(length, flags = nil, buffer = nil)
    __receive(length, flags, buffer) { |data, address| [data, __describe(address)] }
  end

  def inspect
    return super if !@__stream || closed?

    family, port, _, host = addr(false)
    "#{super.chop}, #{family}, #{host}, #{port}>"
  end
end

class TCPSocket < IPSocket
  def self.gethostbyname(host)
    Warnings.warn("TCPSocket.gethostbyname is deprecated; use Addrinfo.getaddrinfo instead.")
    SocketAddresses.host_entry(host) { |address| address.ip_address }
  end

  def initialize(host, port, local_host = nil, local_port = nil, connect_timeout: nil, open_timeout: nil,
                 resolv_timeout: nil, fast_fallback: nil)
    detail = "connect(2) for #{host.inspect} port #{port}"
    connector = Connector.new(self, detail, connect_timeout, resolv_timeout, open_timeout)
    connector.connect_by_name(host, port, local_host, local_port, fast_fallback.nil? ? Connector.races : fast_fallback)
  end
end

class TCPServer < TCPSocket
  def initialize(host = nil, port)
    addresses = SocketAddresses.resolve(host, port.nil? || port == "" ? 0 : port, nil, :STREAM, nil, Socket::AI_PASSIVE)
    detail = "bind(2) for #{host.inspect} port #{port}"
    __attach(Sockets.first_success(addresses, detail) { |stream, address| Sockets.listen(stream, address.to_sockaddr) })
  end

  def listen(backlog) = Sockets.start_listening(__stream, backlog)
  def sysaccept = Sockets.accept(__stream)[0]
  def accept = __accepted(Sockets.accept(__stream))
  def accept_nonblock(exception: true) = Sockets.try_accept(__stream, exception) { |result| __accepted(result) }
  def __accepted(result) = TCPSocket.__wrap(Sockets.stream(result[0]))
end

class UDPSocket < IPSocket
  def initialize(family = Socket::AF_INET)
    __attach(Sockets.open(SocketNames.family(family), Socket::SOCK_DGRAM))
  end

  def __resolve(host, port)
    SocketAddresses.resolve(host, port, __family, :DGRAM)[0].to_sockaddr
  end

  def bind(host, port)
    Posix.check(Primitive.sys_bind(fileno, __resolve(host, port)), "bind(2) for #{host.inspect} port #{port}")
  end

  def connect(host, port)
    Posix.check(Sockets.connect(__stream, __resolve(host, port)), "connect(2) for #{host.inspect} port #{port}")
  end

  def send(message, flags, address = nil, port = undefined)
    return super(message, flags, address) if Primitive.undefined?(port)

    __send(message, flags, __resolve(address, port), [], "sendto(2) for #{address.inspect} port #{port}")
  end

  def recvfrom_nonblock(length, flags = nil, buffer = nil, exception: true)
    __try_receive(length, flags, buffer, exception) { |data, address| [data, __describe(address)] }
  end
end

class UNIXSocket < BasicSocket
  class << self
    def pair(type = :STREAM, protocol = nil, &) = Sockets.pair(self, :UNIX, type, protocol, &)
    alias socketpair pair
  end

  def initialize(path)
    __open(path) { |stream, address| Sockets.connect(stream, address) }
  end

  # A name that starts with a NUL is in Linux's abstract namespace.
  def __open(path)
    path = Paths.coerce(path) unless Primitive.string?(path) && path.start_with?("\0")
    stream = Sockets.first_success([Addrinfo.unix(path)], "connect(2) for #{path}") do |candidate, address|
      __attach(candidate)
      yield candidate, address.to_sockaddr
    end
    __attach(stream)
    path
  end

  def path = SocketAddresses.unix_path(getsockname)
  def addr = SocketAddresses.describe(getsockname)
  def peeraddr = SocketAddresses.describe(getpeername)

  def recvfrom(length, flags = nil, buffer = nil)
    __receive(length, flags, buffer) { |data, address| [data, SocketAddresses.describe(address)] }
  end

  def send_io(io)
    descriptor = Convert.responds?(io, :fileno) ? io.fileno : Convert.try_int(io)
    raise TypeError, "neither IO nor file descriptor" unless descriptor

    sendmsg("\0", 0, nil, Socket::AncillaryData.int(:UNIX, :SOCKET, :RIGHTS, descriptor))
    nil
  end

  def recv_io(klass = IO, *mode)
    control = Posix.check(__stream.blocking(false) { __receive_once(1, 0, 20) }, "recvmsg(2)")[3]
    _, level, type, descriptor = control.unpack("Qiii")
    raise SocketError, "file descriptor was not passed" unless level == Socket::SOL_SOCKET && type == Socket::SCM_RIGHTS

    klass ? klass.for_fd(descriptor, *mode) : descriptor
  end
end

class UNIXServer < UNIXSocket
  def initialize(path)
    path = __open(path) { |stream, address| Sockets.listen(stream, address) }
    __stream.path = Paths.retain(path)
  end

  def listen(backlog) = Sockets.start_listening(__stream, backlog)
  def sysaccept = Sockets.accept(__stream)[0]
  def accept = __accepted(Sockets.accept(__stream))
  def accept_nonblock(exception: true) = Sockets.try_accept(__stream, exception) { |result| __accepted(result) }
  def __accepted(result) = UNIXSocket.__wrap(Sockets.stream(result[0]))
end
