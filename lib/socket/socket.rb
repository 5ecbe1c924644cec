# autoload: Internal::Library_socket

class Socket
  class << self
    def pair(family, type = :STREAM, protocol = nil, &) = Sockets.pair(self, family, type, protocol, &)
    alias socketpair pair

    def sockaddr_in(port, host) = SocketAddresses.resolve(host, port || 0, host.nil? ? :INET : nil)[0].to_sockaddr
    alias pack_sockaddr_in sockaddr_in

    def sockaddr_un(path) = SocketAddresses.unix(path)
    alias pack_sockaddr_un sockaddr_un

    def unpack_sockaddr_in(address)
      address = SocketAddresses.bytes(address)
      raise ArgumentError, "not an AF_INET/AF_INET6 sockaddr" unless SocketAddresses.ip?(address)

      [SocketAddresses.port(address), SocketAddresses.host(address)]
    end

    def unpack_sockaddr_un(address)
      address = SocketAddresses.bytes(address)
      raise ArgumentError, "not an AF_UNIX sockaddr" unless SocketAddresses.family(address) == AF_UNIX

      SocketAddresses.unix_path(address)
    end

    def gethostname = Posix.check(Primitive.sys_gethostname, "gethostname(3)")

    def getaddrinfo(host, service, family = nil, type = nil, protocol = nil, flags = nil, reverse_lookup = nil)
      by_name = SocketAddresses.wants_name?(reverse_lookup, !do_not_reverse_lookup)
      SocketAddresses.resolve(host, service, family, type, protocol, flags).map do |found|
        fields = SocketAddresses.describe(found.to_sockaddr, by_name)
        fields[2] = found.canonname if found.canonname
        fields << found.pfamily << found.socktype << found.protocol
      end
    end

    def getnameinfo(address, flags = nil)
      if Primitive.array?(address)
        raise ArgumentError, "array size should be 3 or 4, #{address.size} given" if address.size < 3

        address = SocketAddresses.resolve(address[3] || address[2], address[1], address[0])[0]
      end
      SocketAddresses.names(SocketAddresses.bytes(address), Convert.to_c_int(flags || 0))
    end

    def gethostbyname(host)
      Warnings.warn("Socket.gethostbyname is deprecated; use Addrinfo.getaddrinfo instead.")
      SocketAddresses.host_entry(host) { |address| address.__bare }
    end

    def gethostbyaddr(address, family = nil)
      Warnings.warn("Socket.gethostbyaddr is deprecated; use Addrinfo#getnameinfo instead.")
      address = Convert.to_str(address)
      family = family.nil? ? (address.bytesize == 16 ? AF_INET6 : AF_INET) : SocketNames.family(family)
      found = Background.await(Primitive.sys_host_entry(address, family)) unless family == AF_UNSPEC
      found || raise(SocketError, "host not found")
    end

    def getservbyname(name, protocol = "tcp")
      Primitive.service_lookup(Posix.c_string(name), Posix.c_string(protocol))&.last ||
        Kernel.Integer(name, exception: false) || raise(SocketError, "no such service #{name}/#{protocol}")
    end

    def getservbyport(port, protocol = "tcp")
      port = Convert.to_long(port)
      raise RangeError, "integer #{port} too #{port < 0 ? "small" : "big"} to convert into 'int16_t'" if port >> 16 != 0

      Primitive.service_lookup(port, Posix.c_string(protocol))&.first ||
        raise(SocketError, "no such service for port #{port}/#{protocol}")
    end

    def getifaddrs = Posix.check(Primitive.sys_getifaddrs, "getifaddrs").map { Primitive.allocate(Ifaddr).__set(_1) }
    def ip_address_list = getifaddrs.select { _1.flags & IFF_UP != 0 }.filter_map(&:addr).select(&:ip?)

    def tcp_fast_fallback = Connector.races

    def tcp_fast_fallback=(flag)
      Connector.races = flag ? true : false
    end

    def tcp(host, port, local_host = nil, local_port = nil, connect_timeout: nil, resolv_timeout: nil,
            open_timeout: nil, fast_fallback: tcp_fast_fallback, &)
      socket = Primitive.allocate(Socket)
      connector = Connector.new(socket, "connect(2) for #{host}:#{port}", connect_timeout, resolv_timeout, open_timeout)
      Sockets.finish(connector.connect_by_name(host, port, local_host, local_port, fast_fallback), &)
    end

    def unix(path, &) = Addrinfo.unix(path).connect(&)

    def tcp_server_sockets(host = nil, port, &)
      __serving(host, port, :STREAM, :listen, &)
    end

    def udp_server_sockets(host = nil, port, &)
      __serving(host, port, :DGRAM, :bind, &)
    end

    def __serving(host, port, type, action)
      sockets = __server_sockets(host, port, type, action)
      return sockets unless block_given?

      begin
        yield sockets
      ensure
        sockets.each(&:close)
      end
    end

    # All on one port, even where the system chooses it. A family that the host lacks is left out.
    def __server_sockets(host, port, type, action)
      failure = nil
      addresses = Addrinfo.getaddrinfo(host, port, nil, type, nil, AI_PASSIVE).uniq(&:to_sockaddr)
      sockets = addresses.each_with_object([]) do |address, opened|
        address = address.family_addrinfo(address.ip_address, opened[0].local_address.ip_port) unless opened.empty?
        opened << address.__send__(action)
      rescue Errno::EAFNOSUPPORT, Errno::EADDRNOTAVAIL => error
        failure = error
      rescue SystemCallError
        opened.each(&:close)
        raise
      end
      sockets.empty? ? raise(failure) : sockets
    end

    def unix_server_socket(path)
      is_file = !path.empty? && !path.start_with?("\0")
      stale = Status.of(path, false) if is_file
      File.unlink(path) if stale&.socket? && stale.owned?
      server = Addrinfo.unix(path).listen
      return server unless block_given?

      begin
        yield server
      ensure
        server.close
        File.unlink(path) if is_file
      end
    end

    def tcp_server_loop(host = nil, port, &block) = tcp_server_sockets(host, port) { accept_loop(_1, &block) }
    def udp_server_loop(host = nil, port, &block) = udp_server_sockets(host, port) { udp_server_loop_on(_1, &block) }
    def unix_server_loop(path, &block) = unix_server_socket(path) { accept_loop(_1, &block) }

    def accept_loop(*servers)
      servers = servers.flatten(1)
      raise ArgumentError, "no sockets" if servers.empty?

      while true
        IO.select(servers)[0].each do |server|
          socket, address = server.accept_nonblock(exception: false)
          yield socket, address unless socket == :wait_readable
        end
      end
    end

    def udp_server_loop_on(sockets, &)
      udp_server_recv(IO.select(sockets)[0], &) while true
    end

    def udp_server_recv(sockets)
      sockets.each do |socket|
        message, sender = socket.recvmsg_nonblock(exception: false)
        next if message == :wait_readable

        yield message, UDPSource.new(sender, socket.local_address) { |reply| socket.sendmsg(reply, 0, sender) }
      end
    end
  end

  def initialize(family, type = :STREAM, protocol = nil)
    __attach(Sockets.open(SocketNames.family(family), SocketNames.type(type), Convert.to_c_int(protocol || 0)))
  end

  def __checked(result, function, address)
    result < 0 ? raise(Posix.error(result, "#{function} for #{Addrinfo.new(address).inspect_sockaddr}")) : result
  end

  def bind(address)
    address = SocketAddresses.bytes(address)
    __checked(Primitive.sys_bind(fileno, address), "bind(2)", address)
  end

  def connect(address)
    address = SocketAddresses.bytes(address)
    __checked(Sockets.connect(__stream, address), "connect(2)", address)
  end

  def connect_nonblock(address, exception: true)
    address = SocketAddresses.bytes(address)
    Unbuffered.stop_blocking(__stream)
    result = Primitive.sys_connect(fileno, address)
    if result == -Posix::EINPROGRESS
      return exception ? raise(IO::EINPROGRESSWaitWritable, "connect(2) would block") : :wait_writable
    end

    result == -Posix::EISCONN && !exception ? 0 : __checked(result, "connect(2)", address)
  end

  def listen(backlog) = Sockets.start_listening(__stream, backlog)
  def ipv6only! = setsockopt(IPPROTO_IPV6, IPV6_V6ONLY, 1)

  def __accepted(descriptor, address) = [Socket.__wrap(Sockets.stream(descriptor)), __addrinfo(address)]
  def accept = __accepted(*Sockets.accept(__stream))
  def accept_nonblock(exception: true) = Sockets.try_accept(__stream, exception) { |result| __accepted(*result) }
  def sysaccept = Sockets.accept(__stream).then { |descriptor, address| [descriptor, __addrinfo(address)] }

  def recvfrom(length, flags = nil, buffer = nil)
    __receive(length, flags, buffer) { |data, address| [data, __addrinfo(address)] }
  end

  def recvfrom_nonblock(length, flags = nil, buffer = nil, exception: true)
    __try_receive(length, flags, buffer, exception) { |data, address| [data, __addrinfo(address)] }
  end

  class UDPSource
    attr_reader :remote_address, :local_address

    def initialize(remote_address, local_address, &reply)
      @remote_address = remote_address
      @local_address = local_address
      @__reply = reply
    end

    def reply(message) = @__reply.call(message)
    def inspect = "#<#{self.class}: #{@remote_address.inspect_sockaddr} to #{@local_address.inspect_sockaddr}>"
  end

  class Ifaddr
    def __set(fields)
      @__name, @__index, @__flags, @__address, @__netmask, @__peer = fields
      self
    end

    def __addrinfo(address) = address && Addrinfo.new(address)

    def name = @__name.dup
    def ifindex = @__index
    def flags = @__flags
    def addr = __addrinfo(@__address)
    def netmask = __addrinfo(@__netmask)
    def broadaddr = (__addrinfo(@__peer) if @__flags & IFF_BROADCAST != 0)
    def dstaddr = (__addrinfo(@__peer) if @__flags & IFF_POINTOPOINT != 0)

    def inspect
      names = (0...32).filter_map { |bit| SocketNames.name("IFF_", 1 << bit) if @__flags[bit] == 1 }
      places = { "" => addr, "netmask=" => netmask, "broadcast=" => broadaddr, "dstaddr=" => dstaddr }.compact
      "#<#{self.class} #{@__name} #{names.join(",")}#{places.map { " #{_1}#{_2.inspect_sockaddr}" }.join}>"
    end
  end
end
