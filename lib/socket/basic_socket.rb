# autoload: Internal::Library_socket

class BasicSocket
  undef_method :initialize

  @__numeric = true

  def self.__numeric = @__numeric
  def self.do_not_reverse_lookup = BasicSocket.__numeric
  def self.for_fd(descriptor) = __wrap(Sockets.stream(Convert.to_c_int(descriptor))).tap(&:getsockname)

  def self.do_not_reverse_lookup=(flag)
    Primitive.ivar_set(BasicSocket, :@__numeric, flag ? true : false)
  end

  def __attach(stream)
    @__numeric = BasicSocket.__numeric
    super
  end

  def do_not_reverse_lookup = @__numeric

  def do_not_reverse_lookup=(flag)
    @__numeric = flag ? true : false
  end

  def getsockname = Posix.check(Primitive.sys_socket_address(fileno, false), "getsockname(2)")
  def getpeername = Posix.check(Primitive.sys_socket_address(fileno, true), "getpeername(2)")
  def local_address = __addrinfo(getsockname)
  def remote_address = __addrinfo(getpeername)
  def __family = SocketAddresses.family(getsockname)
  def __type = getsockopt(Socket::SOL_SOCKET, Socket::SO_TYPE).int
  def __addrinfo(address) = Primitive.allocate(Addrinfo).__set(address, SocketAddresses.family(address), __type, 0, nil)

  def connect_address
    address = local_address
    raise SocketError, "unbound Unix socket" if address.unix? && address.unix_path.empty?
    return address unless address.ip?
    raise SocketError, "unbound IP socket" if address.ip_port == 0

    loopback = { "0.0.0.0" => "127.0.0.1", "::" => "::1" }[address.ip_address]
    loopback ? __addrinfo(Socket.sockaddr_in(address.ip_port, loopback)) : address
  end

  def getpeereid
    raise ArgumentError, "Only supported on unix sockets" unless local_address.unix?

    getsockopt(Socket::SOL_SOCKET, Socket::SO_PEERCRED).unpack("iII").drop(1)
  end

  def getsockopt(level, name)
    family = __family
    level = SocketNames.level(family, level)
    name = SocketNames.option(family, level, name)
    data = Posix.check(Primitive.sys_getsockopt(fileno, level, name), "getsockopt(2)")
    Socket::Option.new(family, level, name, data)
  end

  def setsockopt(*arguments)
    if arguments.size == 1
      option = arguments[0]
      raise TypeError, "wrong number of arguments (given 1, expected 3)" unless Socket::Option === option

      arguments = [option.level, option.optname, option.data]
    end
    raise Errors.arity(arguments.size, 3, 3) unless arguments.size == 3

    level, name, value = arguments
    family = __family
    level = SocketNames.level(family, level)
    name = SocketNames.option(family, level, name)
    value = value ? 1 : 0 if value == true || value == false
    data = Primitive.integer?(value) ? [value].pack("i") : Convert.to_str(value)
    Posix.check(Primitive.sys_setsockopt(fileno, level, name, data), "setsockopt(2)")
  end

  def shutdown(how = nil)
    how = how.nil? ? Socket::SHUT_RDWR : SocketNames.number(how, %w[SHUT_], "how argument")
    unless Bounds.within?(how, Socket::SHUT_RD, Socket::SHUT_RDWR)
      raise ArgumentError, "'how' should be either :SHUT_RD, :SHUT_WR, :SHUT_RDWR"
    end

    Posix.check(Primitive.sys_shutdown(fileno, how), "shutdown(2)")
  end

  def close_read = __close_half(Socket::SHUT_RD, false, __open_stream.writable)
  def close_write = __close_half(Socket::SHUT_WR, __open_stream.readable, false)

  def __close_half(how, readable, writable)
    __stream.drain
    Primitive.sys_shutdown(fileno, how)
    readable || writable ? __stream.set_access(readable, writable) : close
    nil
  end

  def send(message, flags = nil, address = nil) = __send(message, flags, address, [], address ? "sendto(2)" : "send(2)")
  def sendmsg(message, flags = nil, address = nil, *controls) = __send(message, flags, address, controls, "sendmsg(2)")

  def sendmsg_nonblock(message, flags = nil, address = nil, *controls, exception: true)
    Sockets.attempt(__sender(message, flags, address, controls).call, true, exception, "sendmsg(2)", &:itself)
  end

  def __send(message, flags, address, controls, function)
    Posix.check(__stream.blocking(true, &__sender(message, flags, address, controls)), function)
  end

  def __sender(message, flags, address, controls)
    message = Convert.to_str(message)
    flags = Convert.to_c_int(flags || 0) | Socket::MSG_DONTWAIT
    address = address.nil? ? "" : SocketAddresses.bytes(address)
    control = controls.map { |data| Socket::AncillaryData.__from(__family, data).__pack }.join
    Kernel.proc { Primitive.sys_sendmsg(fileno, message, flags, address, control) }
  end

  # For `read_nonblock` and `write_nonblock`, which leave a socket's mode as it is.

  def __read_at_once(stream, length)
    result = Primitive.sys_recvmsg(stream.descriptor, length, Socket::MSG_DONTWAIT, 0)
    Primitive.fixnum?(result) ? result : result[0]
  end

  def __write_at_once(stream, string) = Primitive.sys_sendmsg(stream.descriptor, string, Socket::MSG_DONTWAIT, "", "")

  def recv(length, flags = nil, buffer = nil) = __receive(length, flags, buffer) { |data, _| data }

  def recv_nonblock(length, flags = nil, buffer = nil, exception: true)
    __try_receive(length, flags, buffer, exception) { |data, _| data }
  end

  # These two yield the data and the sender's address, or give nil once a stream has ended.

  def __receive(length, flags, buffer, &)
    flags = Convert.to_c_int(flags || 0)
    return __try_receive(length, flags, buffer, true, &) if flags & Socket::MSG_DONTWAIT != 0

    length = Input.length(length)
    result = Posix.check(__stream.blocking(false) { __receive_once(length, flags, 0) }, "recvfrom(2)")
    while flags & Socket::MSG_WAITALL != 0 && flags & Socket::MSG_PEEK == 0 && result[0].bytesize < length
      more = recv(length - result[0].bytesize) if __type == Socket::SOCK_STREAM
      more ? result[0] << more : break
    end
    __deliver(result, length, buffer, &)
  end

  def __try_receive(length, flags, buffer, raising, &block)
    length = Input.length(length)
    result = __receive_once(length, Convert.to_c_int(flags || 0), 0)
    Sockets.attempt(result, false, raising, "recvfrom(2)") { __deliver(result, length, buffer, &block) }
  end

  def __receive_once(length, flags, control_length)
    raise IOError, "recv for buffered IO" if __stream.unread > 0

    Primitive.sys_recvmsg(fileno, length, flags | Socket::MSG_DONTWAIT, control_length)
  end

  def __ended?(data) = data.empty? && __type != Socket::SOCK_DGRAM

  def __deliver(result, length, buffer)
    data = Input.deliver(result[0], Input.buffer(buffer))
    yield data, result[1] unless length > 0 && __ended?(data)
  end

  def recvmsg(length = nil, flags = nil, control_length = nil, scm_rights: false)
    result = __stream.blocking(false) { __receive_message(length, flags, control_length) }
    __message(Posix.check(result, "recvmsg(2)"), scm_rights)
  end

  def recvmsg_nonblock(length = nil, flags = nil, control_length = nil, scm_rights: false, exception: true)
    result = __receive_message(length, flags, control_length)
    Sockets.attempt(result, false, exception, "recvmsg(2)") { __message(result, scm_rights) }
  end

  # With no length given there is room for all that the socket can hold.
  def __receive_message(length, flags, control_length)
    length ||= getsockopt(Socket::SOL_SOCKET, Socket::SO_RCVBUF).int
    __receive_once(Input.length(length), Convert.to_c_int(flags || 0), Input.length(control_length || 4096))
  end

  def __message(result, keeps_rights)
    data, address, flags, control = result
    controls = Socket::AncillaryData.__unpack(__family, control, keeps_rights)
    [data, __addrinfo(address), flags, *controls] unless controls.empty? && __ended?(data)
  end
end
