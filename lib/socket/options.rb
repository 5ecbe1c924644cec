# autoload: Internal::Library_socket

class Socket
  class Option
    class << self
      def int(family, level, name, value) = new(family, level, name, [Convert.to_c_int(value)].pack("i"))
      def bool(family, level, name, flag) = int(family, level, name, flag ? 1 : 0)
      def byte(family, level, name, value) = new(family, level, name, [Convert.to_c_int(value)].pack("C"))
      def ipv4_multicast_loop(value) = int(:INET, :IP, :MULTICAST_LOOP, value)
      def ipv4_multicast_ttl(value) = int(:INET, :IP, :MULTICAST_TTL, value)

      def linger(enabled, seconds)
        enabled = enabled ? 1 : 0 unless Primitive.integer?(enabled)
        new(:UNSPEC, :SOCKET, :LINGER, [enabled, Convert.to_c_int(seconds)].pack("ii"))
      end
    end

    def initialize(family, level, name, data)
      @__family = SocketNames.family(family)
      @__level = SocketNames.level(@__family, level)
      @__name = SocketNames.option(@__family, @__level, name)
      @__data = Convert.to_str(data)
    end

    def family = @__family
    def level = @__level
    def optname = @__name

    def data = @__data
    alias to_s data

    def unpack(template) = @__data.unpack(template)
    def int = __sized(4, "int").unpack1("i")
    def byte = __sized(1, "char").unpack1("C")
    def bool = (@__data.bytesize == 1 ? byte : int) != 0
    def ipv4_multicast_loop = int
    def ipv4_multicast_ttl = int

    def __sized(size, type)
      return @__data if @__data.bytesize == size

      raise TypeError, "size differ.  expected as sizeof(#{type})=#{size} but #{@__data.bytesize}"
    end

    def __linger? = @__level == SOL_SOCKET && @__name == SO_LINGER

    def linger
      raise TypeError, "linger socket option expected" unless __linger?

      enabled, seconds = __sized(8, "struct linger").unpack("ii")
      [enabled == 0 || enabled == 1 ? enabled == 1 : enabled, seconds]
    end

    def inspect
      name = SocketNames.name(SocketNames.option_prefix(@__family, @__level), @__name) || "optname:#{@__name}"
      level = SocketNames.level_name(@__family, @__level) || "level:#{@__level}"
      "#<#{self.class}: #{SocketNames.name("AF_", @__family)} #{level} #{name} #{__value}>"
    end

    def __value
      return "#{linger[0] ? "on" : "off"} #{linger[1]}sec" if __linger? && @__data.bytesize == 8
      return @__data.dump unless @__data.bytesize == 4

      @__level == SOL_SOCKET && @__name == SO_TYPE ? "SOCK_#{SocketNames.name("SOCK_", int)}" : int
    end
  end

  class AncillaryData
    class << self
      def int(family, level, type, value) = new(family, level, type, [Convert.to_c_int(value)].pack("i"))

      def unix_rights(*ios)
        raise TypeError, "IO expected" unless ios.all?(IO)

        new(:UNIX, :SOCKET, :RIGHTS, ios.map(&:fileno).pack("i*")).__hold(ios.empty? ? nil : ios.freeze)
      end

      def __from(family, value) = Primitive.array?(value) ? new(family, *value) : value

      # Each message is a header of 16 bytes, its data, and padding to a multiple of 8.
      def __unpack(family, control, keeps_rights)
        messages = []
        while control.bytesize >= 16
          length, level, type = control.unpack("Qii")
          messages << new(family, level, type, control.byteslice(16...length)).__take_rights(keeps_rights)
          control = control.byteslice(((length + 7) & ~7)..) || ""
        end
        messages
      end
    end

    def initialize(family, level, type, data)
      @__family = SocketNames.family(family)
      @__level = SocketNames.level(@__family, level)
      @__type = SocketNames.control(@__family, @__level, type)
      @__data = Convert.to_str(data)
    end

    def __pack = [16 + @__data.bytesize, @__level, @__type, @__data].pack("Qiia#{(@__data.bytesize + 7) & ~7}")

    def __hold(ios)
      @__ios = ios
      self
    end

    def __take_rights(keeps)
      return self unless cmsg_is?(SOL_SOCKET, SCM_RIGHTS)

      descriptors = @__data.unpack("i*")
      descriptors.each { |descriptor| Primitive.sys_close(descriptor) } unless keeps
      keeps ? __hold(descriptors.map { |descriptor| __io_for(descriptor) }.freeze) : self
    end

    def __io_for(descriptor)
      Status.new(Primitive.sys_stat(descriptor, true)).socket? ? Socket.for_fd(descriptor) : IO.for_fd(descriptor)
    end

    def family = @__family
    def level = @__level
    def type = @__type
    def data = @__data

    def cmsg_is?(level, type)
      level = SocketNames.level(@__family, level)
      SocketNames.control(@__family, level, type) == @__type && level == @__level
    end

    def int
      raise TypeError, "size differ.  expected as sizeof(int)=4 but #{@__data.bytesize}" unless @__data.bytesize == 4

      @__data.unpack1("i")
    end

    def unix_rights = cmsg_is?(SOL_SOCKET, SCM_RIGHTS) ? @__ios : raise(TypeError, "SCM_RIGHTS ancillary data expected")

    def timestamp
      return Time.at(*@__data.unpack("qq"), :usec) if cmsg_is?(SOL_SOCKET, SCM_TIMESTAMP)
      return Time.at(*@__data.unpack("qq"), :nsec) if cmsg_is?(SOL_SOCKET, SCM_TIMESTAMPNS)

      raise TypeError, "timestamp ancillary data expected"
    end

    def inspect
      type = SocketNames.name(SocketNames.control_prefix(@__family, @__level), @__type) || "cmsg_type:#{@__type}"
      value = cmsg_is?(SOL_SOCKET, SCM_RIGHTS) ? @__data.unpack("i*").join(" ") : @__data.dump
      level = SocketNames.level_name(@__family, @__level) || "cmsg_level:#{@__level}"
      "#<#{self.class}: #{SocketNames.name("AF_", @__family)} #{level} #{type} #{value}>"
    end
  end
end
