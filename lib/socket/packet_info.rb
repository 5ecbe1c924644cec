# autoload: Internal::Library_socket

class Socket
  # A datagram's own address and interface: struct in_pktinfo and struct in6_pktinfo.
  class AncillaryData
    class << self
      def ip_pktinfo(address, index, local = address)
        new(:INET, IPPROTO_IP, IP_PKTINFO, [index, __ip(local, AF_INET), __ip(address, AF_INET)].pack("Ia4a4"))
      end

      def ipv6_pktinfo(address, index)
        new(:INET6, IPPROTO_IPV6, IPV6_PKTINFO, [__ip(address, AF_INET6), index].pack("a16I"))
      end

      def __ip(address, family)
        address = SocketAddresses.bytes(address)
        name = family == AF_INET ? "AF_INET" : "AF_INET6"
        raise ArgumentError, "addr size different to #{name} sockaddr" if address.bytesize != (family == AF_INET ? 16 : 28)
        raise ArgumentError, "addr is not #{name} sockaddr" if SocketAddresses.family(address) != family

        address.byteslice(family == AF_INET ? 4 : 8, 16)
      end
    end

    def ip_pktinfo
      unless @__level == IPPROTO_IP && @__type == IP_PKTINFO && @__data.bytesize == 12
        raise TypeError, "IP_PKTINFO ancillary data expected"
      end

      index, *addresses = @__data.unpack("Ia4a4")
      local, address = addresses.map { |bytes| Addrinfo.new([AF_INET, bytes].pack("Sx2a12"), :INET) }
      [address, index, local]
    end

    def ipv6_pktinfo
      unless @__level == IPPROTO_IPV6 && @__type == IPV6_PKTINFO && @__data.bytesize == 20
        raise TypeError, "IPV6_PKTINFO ancillary data expected"
      end

      bytes, index = @__data.unpack("a16I")
      scope = bytes.unpack1("n") >> 6 == 0x3fa ? index : 0 # only a link-local address has one
      [Addrinfo.new([AF_INET6, bytes, scope].pack("Sx6a16I"), :INET6), index]
    end

    def ipv6_pktinfo_addr = ipv6_pktinfo[0]
    def ipv6_pktinfo_ifindex = ipv6_pktinfo[1]
  end
end
