# autoload: Internal::Library_socket

class SocketError < StandardError; end
class BasicSocket < IO; end

class Socket < BasicSocket
  module Constants
    Primitive.define_system_constants(self, :sockets, "")
  end
  Primitive.define_system_constants(self, :sockets, "")

  class ResolutionError < SocketError
    attr_reader :error_code

    def self.__new(code, function)
      new("#{function}: #{Primitive.sys_gai_strerror(code)}").tap { Primitive.ivar_set(_1, :@error_code, code) }
    end
  end
end

module Internal
  # Constants given as numbers, or by name with or without their prefix.
  module SocketNames
    NUMBERS = Primitive.system_constants(:sockets).to_h { |name, number| [name.name, number] }
    IP_LEVELS = {
      Socket::IPPROTO_IP => "IP", Socket::IPPROTO_IPV6 => "IPv6",
      Socket::IPPROTO_TCP => "TCP", Socket::IPPROTO_UDP => "UDP"
    }

    def self.number(value, prefixes, description)
      name = Primitive.symbol?(value) ? value.name : Convert.try_str(value)
      return Convert.to_c_int(value) unless name

      prefixes.each do |prefix|
        found = NUMBERS[name.start_with?(prefix) ? name : prefix + name]
        return found if found
      end
      raise SocketError, "unknown #{description}: #{name}"
    end

    def self.family(value) = value.nil? ? Socket::AF_UNSPEC : number(value, %w[AF_ PF_], "socket domain")
    def self.type(value) = value.nil? ? 0 : number(value, %w[SOCK_], "socket type")
    def self.ip?(family) = family == Socket::AF_INET || family == Socket::AF_INET6

    # Only the IP families have levels other than the socket's own.
    def self.level(family, value)
      found = number(value, %w[SOL_ IPPROTO_], "protocol level")
      is_named = Primitive.symbol?(value) || Primitive.string?(value)
      raise SocketError, "unknown protocol level: #{value}" if is_named && found != Socket::SOL_SOCKET && !ip?(family)

      found
    end

    def self.protocol(family, level) = (IP_LEVELS[level] if ip?(family))
    def self.control_prefix(family, level) = level == Socket::SOL_SOCKET ? "SCM_" : option_prefix(family, level)

    def self.option_prefix(family, level)
      level == Socket::SOL_SOCKET ? "SO_" : (word = protocol(family, level)) && "#{word.upcase}_"
    end

    def self.option(family, level, value)
      prefix = option_prefix(family, level) unless Primitive.fixnum?(value)
      return Convert.to_c_int(value) unless prefix

      number(value, [prefix], "#{protocol(family, level) || "socket"} level option name")
    end

    def self.control(family, level, value)
      prefix = control_prefix(family, level) or return Convert.to_c_int(value)
      number(value, [prefix], "#{protocol(family, level) || "UNIX"} control message")
    end

    # Without the prefix; nil if it has none.
    def self.name(prefix, number)
      prefix && NUMBERS.find { |name, value| value == number && name.start_with?(prefix) }&.first&.delete_prefix(prefix)
    end

    def self.level_name(family, level)
      return "SOCKET" if level == Socket::SOL_SOCKET

      protocol(family, level)&.upcase || (name("IPPROTO_", level) if ip?(family))
    end
  end

  # Addresses as the system packs them, and name lookup.
  module SocketAddresses
    PATH_SIZE = 108
    NUMERIC = Socket::NI_NUMERICHOST | Socket::NI_NUMERICSERV

    def self.bytes(address) = Primitive.kind_of?(address, Addrinfo) ? address.to_sockaddr : Convert.to_str(address)
    def self.family(address) = address.bytesize < 2 ? Socket::AF_UNSPEC : address.unpack1("S")
    def self.ip?(address) = SocketNames.ip?(family(address))

    def self.unix(path)
      path = Convert.to_str(path).b
      if path.bytesize > PATH_SIZE
        raise ArgumentError, "too long unix socket path (#{path.bytesize} bytes given but #{PATH_SIZE} bytes max)"
      end

      [Socket::AF_UNIX, path].pack(path.empty? || path.start_with?("\0") ? "Sa*" : "Sa#{PATH_SIZE}")
    end

    def self.unix_path(address)
      path = address.b.byteslice(2..) || "".b
      path.chop! while path.end_with?("\0")
      path
    end

    def self.names(address, flags)
      result = Primitive.sys_getnameinfo(address, flags)
      result = Background.await(result) if flags & Socket::NI_NUMERICHOST == 0
      Primitive.fixnum?(result) ? raise(Socket::ResolutionError.__new(result, "getnameinfo")) : result
    end

    def self.host(address) = names(address, NUMERIC)[0]
    def self.port(address) = address.unpack1("n", offset: 2)

    # ["AF_INET", port, name, number], or ["AF_UNIX", path].
    def self.describe(address, by_name = false)
      return [+"AF_UNIX", unix_path(address)] unless ip?(address)

      name = names(address, by_name ? 0 : NUMERIC)[0]
      ["AF_#{SocketNames.name("AF_", family(address))}", port(address), name, host(address)]
    end

    def self.wants_name?(choice, default)
      case choice
      when nil then default
      when true, :hostname then true
      when false, :numeric then false
      when Symbol then raise ArgumentError, "invalid reverse_lookup flag: :#{choice}"
      else raise Errors.wrong_type(choice, "Symbol")
      end
    end

    def self.resolve(host, service, family = nil, type = nil, protocol = nil, flags = nil, deadline: nil)
      name = host_text(host)
      port = service.nil? || Primitive.integer?(service) ? service&.to_s : Posix.c_string(service)
      hints = [SocketNames.family(family), SocketNames.type(type), Convert.to_c_int(protocol || 0)]
      result = look_up(name, port, *hints, Convert.to_c_int(flags || 0), deadline)
      raise IO::TimeoutError, "user specified timeout for #{host}:#{service}" unless result
      raise Socket::ResolutionError.__new(result, "getaddrinfo") if Primitive.fixnum?(result)

      result.map { |fields| Primitive.allocate(Addrinfo).__set(*fields).__name_after(host, service) }
    end

    # The answer of `sys_getaddrinfo`, or nil after the deadline.
    def self.look_up(name, port, family, type, protocol, flags, deadline)
      numeric = flags | Socket::AI_NUMERICHOST
      result = Primitive.sys_getaddrinfo(name, port, family, type, protocol, numeric)
      return result if name.nil? || flags == numeric || !Primitive.same?(result, Socket::EAI_NONAME)

      hooks = Scheduler.hook(:address_resolve)
      return Background.await(Primitive.sys_getaddrinfo(name, port, family, type, protocol, flags), deadline) unless hooks

      answers = Convert.to_ary(hooks.address_resolve(name) || []).map do |address|
        Primitive.sys_getaddrinfo(host_text(address), port, family, type, protocol, numeric)
      end
      found = answers.select { |answer| Primitive.array?(answer) }.flatten(1)
      found.empty? ? Socket::EAI_NONAME : found
    end

    # [name, aliases, family, address...], with each address as the block gives it.
    def self.host_entry(host)
      found = resolve(host, nil, nil, :STREAM, nil, Socket::AI_CANONNAME)
      name = found[0].canonname || found[0].ip_address
      aliases = Background.await(Primitive.sys_host_entry(name, Socket::AF_UNSPEC))&.at(1) || []
      family = found[0].afamily
      [name, aliases, family, *found.select { it.afamily == family }.map { yield it }]
    end

    def self.host_text(host)
      return if host.nil?
      return [host].pack("N").bytes.join(".") if Primitive.integer?(host)

      case (host = Posix.c_string(host))
      when "", "<any>" then "0.0.0.0"
      when "<broadcast>" then "255.255.255.255"
      else host
      end
    end
  end

  # Making sockets, and the calls that may have to wait.
  module Sockets
    def self.stream(descriptor)
      stream = Stream.new(descriptor, true, true)
      stream.sync = stream.duplex = true
      stream.enter_binary_mode
      stream
    end

    def self.create(family, type, protocol) = Files.freeing_descriptors { Primitive.sys_socket(family, type, protocol) }
    def self.open(family, type, protocol = 0) = stream(Posix.check(create(family, type, protocol), "socket(2)"))

    def self.pair(klass, family, type, protocol)
      result = Primitive.sys_socketpair(SocketNames.family(family), SocketNames.type(type), protocol || 0)
      ends = Posix.check(result, "socketpair(2)").map { |descriptor| klass.__wrap(stream(descriptor)) }
      return ends unless block_given?

      Opening.closing(ends[0]) { Opening.closing(ends[1]) { yield ends } }
    end

    # Zero, or a negated errno. After the timeout the block decides.
    def self.connect(stream, address, timeout = stream.timeout)
      while (result = start_connecting(stream, address)) == -Posix::EAGAIN
        Scheduler.suspend(Intervals.deadline(0.001)) # a UNIX server's backlog is full
      end
      return result unless result == -Posix::EINPROGRESS || result == -Posix::EINTR
      return pending_error(stream) if Scheduler.wait_for_stream(stream, Posix::POLLOUT, timeout)

      block_given? ? yield : raise(IO::TimeoutError, "Connect timed out!")
    end

    # It does not wait, even on a socket that was made to block.
    def self.start_connecting(stream, address)
      flags = Unbuffered.control(stream, Posix::F_GETFL, 0)
      return Primitive.sys_connect(stream.descriptor, address) if flags & Posix::O_NONBLOCK != 0

      Unbuffered.stop_blocking(stream)
      Primitive.sys_connect(stream.descriptor, address).tap { Unbuffered.control(stream, Posix::F_SETFL, flags) }
    end

    def self.pending_error(stream)
      -Primitive.sys_getsockopt(stream.descriptor, Socket::SOL_SOCKET, Socket::SO_ERROR).unpack1("i")
    end

    # The Stream for the first address on which the block gives no negated errno.
    def self.first_success(addresses, detail)
      result = -Posix::EADDRNOTAVAIL
      addresses.each do |address|
        descriptor = create(address.pfamily, address.socktype, address.protocol)
        next result = descriptor if descriptor < 0

        candidate = stream(descriptor)
        result = -1
        begin
          return candidate if (result = yield candidate, address) >= 0
        ensure
          candidate.close if result < 0
        end
      end
      raise Posix.error(result, detail)
    end

    def self.listen(stream, address)
      Primitive.sys_setsockopt(stream.descriptor, Socket::SOL_SOCKET, Socket::SO_REUSEADDR, [1].pack("i"))
      result = Primitive.sys_bind(stream.descriptor, address)
      result < 0 ? result : Primitive.sys_listen(stream.descriptor, Socket::SOMAXCONN)
    end

    def self.start_listening(stream, backlog)
      Posix.check(Primitive.sys_listen(stream.descriptor, Convert.to_c_int(backlog)), "listen(2)")
    end

    def self.accept(stream)
      result = stream.blocking(false) { Files.freeing_descriptors { Primitive.sys_accept(stream.descriptor) } }
      Posix.check(result, "accept(2)")
    end

    # Makes a call that must not wait, and gives its result to the block.
    def self.attempt(result, writing, raising, function)
      return yield Posix.check(result, function) unless Primitive.same?(result, -Posix::EAGAIN)
      return writing ? :wait_writable : :wait_readable unless raising

      raise writing ? IO::EAGAINWaitWritable : IO::EAGAINWaitReadable, "#{function} would block"
    end

    def self.try_accept(stream, raising, &)
      Unbuffered.stop_blocking(stream)
      attempt(Primitive.sys_accept(stream.descriptor), false, raising, "accept(2)", &)
    end

    def self.finish(socket) = block_given? ? Opening.closing(socket) { yield socket } : socket
  end
end
