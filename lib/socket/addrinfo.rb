# autoload: Internal::Library_socket

class Addrinfo
  class << self
    def getaddrinfo(host, service, family = nil, type = nil, protocol = nil, flags = nil, timeout: nil)
      SocketAddresses.resolve(host, service, family, type, protocol, flags, deadline: Intervals.deadline(timeout))
    end

    def foreach(*arguments, **options, &) = getaddrinfo(*arguments, **options).each(&)
    def ip(host) = getaddrinfo(host, nil)[0].__retype(0, 0)
    def tcp(host, port) = getaddrinfo(host, port, nil, :STREAM, Socket::IPPROTO_TCP)[0]
    def udp(host, port) = getaddrinfo(host, port, nil, :DGRAM, Socket::IPPROTO_UDP)[0]
    def unix(path, type = :STREAM) = new(SocketAddresses.unix(path), :UNIX, type)
  end

  def initialize(address, family = nil, type = nil, protocol = nil)
    raise TypeError, "already initialized socket address" if @__address

    family = SocketNames.family(family)
    type = SocketNames.type(type)
    protocol = Convert.to_c_int(protocol || 0)
    if (fields = Convert.try_ary(address))
      given = SocketNames.family(Convert.to_str(fields[0]))
      family = given if family == Socket::PF_UNSPEC
      address = given == Socket::AF_UNIX ? SocketAddresses.unix(fields[1]) : __numeric(fields, family, type, protocol)
    end
    __set(Convert.to_str(address).b, family, type, protocol, nil)
  end

  # The system refuses a type and a protocol that do not go together. As in CRuby, no type counts as a datagram's,
  # and a raw socket takes any protocol.
  def __numeric(fields, family, type, protocol)
    transport = type == Socket::SOCK_RAW ? [nil, nil] : [type == 0 ? :DGRAM : type, protocol]
    found = SocketAddresses.resolve(Convert.to_str(fields[3]), Convert.to_c_int(fields[1]), family, *transport,
                                    Socket::AI_NUMERICHOST)[0]
    @__label = fields[2] unless fields[2] == found.ip_address
    found.to_sockaddr
  end

  def __set(address, family, type, protocol, canonical)
    @__address, @__family, @__canonical = address, family, canonical
    __retype(type, protocol)
  end

  def __retype(type, protocol)
    @__type, @__protocol = type, protocol
    self
  end

  # Remembers the names that it was looked up by, for `inspect`.
  def __name_after(host, service)
    host = nil unless Primitive.string?(host) && host != ip_address
    service = nil unless Primitive.string?(service) && service != ip_port.to_s
    @__label = "#{host}#{":#{service}" if service}" if host || service
    self
  end

  def __address = @__address || raise(TypeError, "uninitialized socket address")

  def afamily = SocketAddresses.family(__address)
  def pfamily = __address && @__family
  def socktype = __address && @__type
  def protocol = __address && @__protocol
  def canonname = __address && @__canonical

  def to_sockaddr = __address.dup
  alias to_s to_sockaddr

  def ip? = ipv4? || ipv6?
  def ipv4? = afamily == Socket::AF_INET
  def ipv6? = afamily == Socket::AF_INET6
  def unix? = afamily == Socket::AF_UNIX

  def __ip = ip? ? @__address : raise(SocketError, "need IPv4 or IPv6 address")
  def ip_address = SocketAddresses.host(__ip)
  def ip_port = SocketAddresses.port(__ip)
  def ip_unpack = [ip_address, ip_port]
  def unix_path = unix? ? SocketAddresses.unix_path(@__address) : raise(SocketError, "need AF_UNIX address")

  def getnameinfo(flags = 0)
    SocketAddresses.names(__address, @__type == Socket::SOCK_DGRAM ? flags | Socket::NI_DGRAM : flags)
  end

  def __bare = ipv4? ? @__address.byteslice(4, 4) : @__address.byteslice(8, 16)
  def __bits = __bare.unpack1("H*").to_i(16)
  def __ipv4_in?(prefix, length) = ipv4? && __bits >> (32 - length) == prefix >> (32 - length)
  def __ipv6_in?(prefix, length) = ipv6? && __bits >> (128 - length) == prefix >> (16 - length)
  def __multicast_scope?(scope) = ipv6_multicast? && __bits[112, 4] == scope

  def ipv4_private? = __ipv4_in?(0x0a000000, 8) || __ipv4_in?(0xac100000, 12) || __ipv4_in?(0xc0a80000, 16)
  def ipv4_loopback? = __ipv4_in?(0x7f000000, 8)
  def ipv4_multicast? = __ipv4_in?(0xe0000000, 4)
  def ipv6_unspecified? = ipv6? && __bits == 0
  def ipv6_loopback? = ipv6? && __bits == 1
  def ipv6_multicast? = __ipv6_in?(0xff00, 8)
  def ipv6_linklocal? = __ipv6_in?(0xfe80, 10)
  def ipv6_sitelocal? = __ipv6_in?(0xfec0, 10)
  def ipv6_unique_local? = __ipv6_in?(0xfc00, 7)
  def ipv6_v4mapped? = ipv6? && __bits >> 32 == 0xffff
  def ipv6_v4compat? = ipv6? && __bits >> 32 == 0 && __bits > 1
  def ipv6_mc_nodelocal? = __multicast_scope?(1)
  def ipv6_mc_linklocal? = __multicast_scope?(2)
  def ipv6_mc_sitelocal? = __multicast_scope?(5)
  def ipv6_mc_orglocal? = __multicast_scope?(8)
  def ipv6_mc_global? = __multicast_scope?(14)

  def ipv6_to_ipv4
    return unless ipv6_v4mapped? || ipv6_v4compat?

    Addrinfo.new([Socket::AF_INET, 0, __bits[0, 32]].pack("SnNx8"), :INET, @__type, @__protocol)
  end

  def inspect_sockaddr
    if ip?
      return ip_address if ip_port == 0

      ipv6? ? "[#{ip_address}]:#{ip_port}" : "#{ip_address}:#{ip_port}"
    elsif unix?
      return +"empty-path-AF_UNIX-sockaddr" if unix_path.empty?

      unix_path.start_with?("/") ? unix_path : "UNIX #{unix_path}"
    else
      @__address.empty? ? +"empty-sockaddr" : "#{SocketNames.name("AF_", afamily)} address format unknown"
    end
  end

  def inspect
    words = [inspect_sockaddr]
    words << "PF_#{SocketNames.name("PF_", @__family)}" unless @__family == 0 || @__family == afamily
    words.concat(__transport)
    words << @__canonical if @__canonical
    words << "(#{@__label})" if @__label
    "#<#{Convert.class_name(self)}: #{words.join(" ")}>"
  end

  def __transport
    if @__family == Socket::PF_INET || @__family == Socket::PF_INET6
      return ["TCP"] if @__type == Socket::SOCK_STREAM && [0, Socket::IPPROTO_TCP].include?(@__protocol)
      return ["UDP"] if @__type == Socket::SOCK_DGRAM && [0, Socket::IPPROTO_UDP].include?(@__protocol)
    end
    type = "SOCK_#{SocketNames.name("SOCK_", @__type) || @__type}" unless @__type == 0
    [type, (SocketNames.name("IPPROTO_", @__protocol) unless @__protocol == 0)].compact
  end

  def marshal_dump
    protocol = @__protocol == 0 ? 0 : "IPPROTO_#{SocketNames.name("IPPROTO_", @__protocol)}"
    ["AF_#{SocketNames.name("AF_", afamily)}", unix? ? unix_path : [ip_address, ip_port.to_s],
     "PF_#{SocketNames.name("PF_", @__family)}", @__type == 0 ? 0 : "SOCK_#{SocketNames.name("SOCK_", @__type)}",
     protocol, @__canonical, @__label]
  end

  def marshal_load(fields)
    family, place, protocol_family, type, protocol, canonical, @__label = fields
    address = family == "AF_UNIX" ? SocketAddresses.unix(place) : Socket.sockaddr_in(place[1], place[0])
    protocol = SocketNames.level(Socket::AF_INET, protocol)
    __set(address, SocketNames.family(protocol_family), SocketNames.type(type), protocol, canonical)
  end

  def family_addrinfo(*arguments)
    raise ArgumentError, "no address specified" if arguments.empty?

    if Primitive.kind_of?(arguments[0], Addrinfo)
      address = arguments[0]
      raise ArgumentError, "too many arguments" if arguments.size > 1
      raise ArgumentError, "Addrinfo type mismatch" unless address.pfamily == @__family && address.socktype == @__type

      address
    elsif ip?
      raise ArgumentError, "IP address needs host and port but #{arguments.size} arguments given" if arguments.size != 2

      Addrinfo.getaddrinfo(*arguments, @__family, @__type, @__protocol)[0]
    else
      count = arguments.size
      raise ArgumentError, "UNIX socket needs single path argument but #{count} arguments given" if count != 1

      Addrinfo.unix(arguments[0], @__type)
    end
  end

  def connect(timeout: nil, &) = __connect(nil, timeout, &)
  def connect_from(*local, timeout: nil, &) = __connect([family_addrinfo(*local)], timeout, &)
  def connect_to(*remote, timeout: nil, &) = family_addrinfo(*remote).__connect([self], timeout, &)

  def __connect(locals, timeout, &)
    connector = Connector.new(Primitive.allocate(Socket), "connect(2) for #{inspect_sockaddr}", timeout)
    Sockets.finish(connector.connect_to(self, locals), &)
  end

  def bind(&) = Sockets.finish(__bound, &)
  def listen(backlog = Socket::SOMAXCONN, &) = Sockets.finish(__bound.tap { |socket| socket.listen(backlog) }, &)

  def __bound
    stream = Sockets.first_success([self], "bind(2) for #{inspect_sockaddr}") do |candidate, _|
      enabled = [1].pack("i")
      Primitive.sys_setsockopt(candidate.descriptor, Socket::IPPROTO_IPV6, Socket::IPV6_V6ONLY, enabled) if ipv6?
      Primitive.sys_setsockopt(candidate.descriptor, Socket::SOL_SOCKET, Socket::SO_REUSEADDR, enabled)
      Primitive.sys_bind(candidate.descriptor, @__address)
    end
    Socket.__wrap(stream)
  end
end
