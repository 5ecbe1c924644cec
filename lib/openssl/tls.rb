# autoload: Internal::Library_openssl

module OpenSSL
  module SSL
    class SSLError < OpenSSLError; end

    class SSLErrorWaitReadable < SSLError
      include IO::WaitReadable
    end

    class SSLErrorWaitWritable < SSLError
      include IO::WaitWritable
    end

    VERIFY_NONE = 0
    VERIFY_PEER = 1
    VERIFY_FAIL_IF_NO_PEER_CERT = 2
    VERIFY_CLIENT_ONCE = 4

    OP_ALL = 0x80000850
    OP_IGNORE_UNEXPECTED_EOF = 0x80
    OP_DONT_INSERT_EMPTY_FRAGMENTS = 0x800
    OP_NO_TICKET = 0x4000
    OP_NO_COMPRESSION = 0x20000
    OP_CIPHER_SERVER_PREFERENCE = 0x400000
    OP_NO_SSLv2 = 0
    OP_NO_SSLv3 = 0x2000000
    OP_NO_TLSv1 = 0x4000000
    OP_NO_TLSv1_2 = 0x8000000
    OP_NO_TLSv1_1 = 0x10000000
    OP_NO_TLSv1_3 = 0x20000000
    OP_NO_RENEGOTIATION = 0x40000000

    SSL2_VERSION = 0x2
    SSL3_VERSION = 0x300
    TLS1_VERSION = 0x301
    TLS1_1_VERSION = 0x302
    TLS1_2_VERSION = 0x303
    TLS1_3_VERSION = 0x304

    # Sessions are not resumed, so there are no callbacks for them.
    class SSLContext
      SESSION_CACHE_OFF = 0
      SESSION_CACHE_CLIENT = 1
      SESSION_CACHE_SERVER = 2
      SESSION_CACHE_BOTH = 3
      SESSION_CACHE_NO_INTERNAL_STORE = 0x200

      attr_accessor :cert, :key, :extra_chain_cert, :ca_file, :ca_path, :cert_store, :verify_mode, :verify_depth,
                    :verify_hostname, :timeout, :session_id_context, :alpn_protocols
      alias ssl_timeout timeout
      alias ssl_timeout= timeout=

      def __handle
        return @__handle if @__handle

        @__handle = Crypto.create(SSLError, :SSL_CTX_free, :SSL_CTX_new, Crypto.word(:TLS_method))
        Crypto.word(:SSL_CTX_ctrl, @__handle, Tls::SET_MODE, Tls::MODES, nil)
        @__handle
      end

      def __call(name, *arguments) = Crypto.check(SSLError, name, __handle, *arguments)

      def __control(request, value)
        Primitive.check_frozen(self)
        Crypto.word(:SSL_CTX_ctrl, __handle, request, value, nil)
      end

      def options = Crypto.word(:SSL_CTX_get_options, __handle)
      def session_cache_mode = Crypto.word(:SSL_CTX_ctrl, __handle, Tls::GET_CACHE_MODE, 0, nil)
      def verify_callback = nil

      def options=(value)
        Primitive.check_frozen(self)
        Crypto.int(:SSL_CTX_clear_options, __handle, options)
        Crypto.int(:SSL_CTX_set_options, __handle, value.nil? ? OP_ALL : Convert.to_long(value))
      end

      def session_cache_mode=(mode)
        __control(Tls::SET_CACHE_MODE, Convert.to_long(mode))
      end

      def min_version=(version)
        raise Crypto.failure(SSLError, "min_version") if __control(Tls::SET_MIN_VERSION, Tls.version(version)) == 0
      end

      def max_version=(version)
        raise Crypto.failure(SSLError, "max_version") if __control(Tls::SET_MAX_VERSION, Tls.version(version)) == 0
      end

      def ciphers=(names)
        Primitive.check_frozen(self)
        list = Kernel.Array(names).map { Kernel.Array(_1)[0] }.join(":")
        __call(:SSL_CTX_set_cipher_list, Crypto.c_string(list)) if names
      end

      def ciphers = Crypto.items(Crypto.word(:SSL_CTX_get_ciphers, __handle)).map { |address| Tls.cipher(address) }

      def verify_callback=(callback)
        raise NotImplementedError, "verify_callback is not supported" if callback
      end

      def setup
        return if Primitive.frozen?(self)
        raise NotImplementedError, "servername_cb is not supported" if @servername_cb

        __set_up_identity
        __set_up_trust
        Crypto.int(:SSL_CTX_set_timeout, __handle, Convert.to_long(@timeout)) if @timeout
        id = @session_id_context && Convert.to_str(@session_id_context)
        __call(:SSL_CTX_set_session_id_context, id, id.bytesize) if id
        offer = @alpn_protocols&.map { |name| [name.bytesize, name].pack("Ca*") }&.join
        Crypto.int(:SSL_CTX_set_alpn_protos, __handle, offer, offer.bytesize) if offer
        Primitive.freeze(self)
        true
      end
      alias freeze setup

      def __set_up_identity
        return unless @cert && @key

        __call(:SSL_CTX_use_certificate, Crypto.handle(@cert, X509::Certificate))
        __call(:SSL_CTX_use_PrivateKey, Crypto.handle(@key, PKey::PKey))
        __call(:SSL_CTX_check_private_key)
        @extra_chain_cert&.each do |link|
          __call(:SSL_CTX_ctrl, Tls::ADD_TO_CHAIN, 1, Crypto.handle(link, X509::Certificate))
        end
      end

      def __set_up_trust
        Crypto.int(:SSL_CTX_set1_cert_store, __handle, Crypto.handle(@cert_store, X509::Store)) if @cert_store
        __call(:SSL_CTX_load_verify_file, Crypto.c_string(@ca_file)) if @ca_file
        __call(:SSL_CTX_load_verify_dir, Crypto.c_string(@ca_path)) if @ca_path
        Crypto.int(:SSL_CTX_set_verify, __handle, Convert.to_c_int(@verify_mode || VERIFY_NONE), nil)
        Crypto.int(:SSL_CTX_set_verify_depth, __handle, Convert.to_c_int(@verify_depth)) if @verify_depth
      end
    end

    class SSLSocket
      def initialize(io, context = SSLContext.new)
        @io = Opening.to_io(io)
        @context = context
        context.setup
        Unbuffered.stop_blocking(@io.__stream)
        @__handle = Crypto.create(SSLError, :SSL_free, :SSL_new, Crypto.handle(context, SSLContext))
        super()
      end

      def hostname=(name)
        Crypto.check(SSLError, :SSL_ctrl, @__handle, Tls::SET_HOSTNAME, 0, Crypto.c_string(name))
        @hostname = name
      end

      def connect = __handshake(:SSL_connect, :wait)
      def accept = __handshake(:SSL_accept, :wait)
      def connect_nonblock(exception: true) = __handshake(:SSL_connect, exception)
      def accept_nonblock(exception: true) = __handshake(:SSL_accept, exception)

      def __handshake(name, patience)
        __start(name) unless @__started
        result = __run(name, patience)
        raise __failure(name, Tls::ENDED) unless result

        Primitive.symbol?(result) ? result : self
      end

      def __start(name)
        Crypto.check(SSLError, :SSL_set_fd, @__handle, @io.fileno)
        __expect_hostname if name == :SSL_connect && @context.verify_hostname
        @__started = true
      end

      def __expect_hostname
        return Warnings.warn("verify_hostname requires hostname to be set") unless @hostname

        Crypto.check(SSLError, :SSL_set1_host, @__handle, Crypto.c_string(@hostname))
      end

      # The call's positive result, nil once the peer has closed, or a Symbol for what it waits for. `patience` is
      # :wait, or else whether to raise instead.
      def __run(name, patience, *arguments)
        while true
          @io.fileno # a closed descriptor's number may have been reused
          Crypto.int(:ERR_clear_error)
          result = Crypto.int(name, @__handle, *arguments)
          return result if result > 0

          errno = Primitive.last_errno
          case (code = Crypto.int(:SSL_get_error, @__handle, result))
          when Tls::WANT_READ then (waiting = __pause(false, patience)) and return waiting
          when Tls::WANT_WRITE then (waiting = __pause(true, patience)) and return waiting
          when Tls::ENDED then return
          else raise code == Tls::SYSTEM && errno != 0 ? Posix.error(-errno, name.name) : __failure(name, code)
          end
        end
      end

      def __pause(writing, patience)
        return @io.__stream.await(writing ? Posix::POLLOUT : Posix::POLLIN) if patience == :wait
        return writing ? :wait_writable : :wait_readable unless patience

        writing ? raise(SSLErrorWaitWritable, "write would block") : raise(SSLErrorWaitReadable, "read would block")
      end

      def __failure(name, code)
        return Crypto.failure(SSLError, name) if name == :SSL_read || name == :SSL_write

        peer = Primitive.sys_socket_address(@io.fileno, true)
        peer = Primitive.string?(peer) ? Addrinfo.new(peer).inspect_sockaddr : "(null)"
        stage = Crypto.text(:SSL_state_string_long, @__handle)
        error = Crypto.failure(SSLError, "#{name} returned=#{code} errno=0 peeraddr=#{peer} state=#{stage}")
        return error unless error.message.end_with?("certificate verify failed")

        SSLError.new("#{error.message} (#{Crypto.text(:X509_verify_cert_error_string, verify_result)})")
      end

      def sysread(length, buffer = nil) = __read(length, buffer, :wait)
      def syswrite(data) = __write(data, :wait)

      def __check_started
        raise SSLError, "SSL session is not started yet" unless @__started
      end

      def __read(length, buffer, patience)
        length, buffer = Input.length(length), Input.buffer(buffer)
        __check_started
        return Input.deliver("".b, buffer) if length == 0

        @__room ||= Crypto.buffer(Tls::RECORD_SIZE)
        count = __run(:SSL_read, patience, @__room, [length, Tls::RECORD_SIZE].min)
        return Input.deliver(Crypto.bytes(@__room, count), buffer) if Primitive.fixnum?(count)

        count || (raise Input.end_of_file if patience)
      end

      def __write(data, patience)
        data = Convert.to_str(data)
        __check_started
        return 0 if data.empty?

        count = __run(:SSL_write, patience, data, [data.bytesize, 1 << 30].min)
        count or raise Posix.error(-Posix::EPIPE, "SSL_write")
      end

      def pending = Crypto.int(:SSL_pending, @__handle)
      def state = Crypto.text(:SSL_state_string, @__handle)
      def ssl_version = Crypto.text(:SSL_get_version, @__handle)
      def verify_result = Crypto.word(:SSL_get_verify_result, @__handle)
      def session_reused? = Crypto.int(:SSL_session_reused, @__handle) == 1
      def cipher = Crypto.word(:SSL_get_current_cipher, @__handle).nonzero?&.then { Tls.cipher(_1) }
      def cert = Crypto.word(:SSL_get_certificate, @__handle).nonzero?&.then { X509::Certificate.__copy(_1) }
      def peer_cert = Crypto.word(:SSL_get0_peer_certificate, @__handle).nonzero?&.then { X509::Certificate.__copy(_1) }
      def peer_cert_chain = X509::Certificate.__list(Crypto.word(:SSL_get_peer_cert_chain, @__handle))

      def alpn_protocol
        name, length = Crypto.buffer(8), Crypto.buffer(8)
        Crypto.int(:SSL_get0_alpn_selected, @__handle, name, length)
        size = Primitive.memory_load(length, 0, 4)
        Crypto.bytes(Primitive.memory_load(name, 0, 8), size) if size > 0
      end

      private

      def sysread_nonblock(length, buffer = nil, exception: true) = __read(length, buffer, exception)
      def syswrite_nonblock(data, exception: true) = __write(data, exception)

      def stop
        Crypto.int(:SSL_shutdown, @__handle) if @__started && !@io.closed?
        Crypto.int(:ERR_clear_error)
        nil
      end
    end
  end
end

module Internal
  # libssl's numbers.
  module Tls
    SET_MODE = 33
    SET_CACHE_MODE = 44
    GET_CACHE_MODE = 45
    SET_HOSTNAME = 55
    ADD_TO_CHAIN = 89
    SET_MIN_VERSION = 123
    SET_MAX_VERSION = 124

    # Partial writes, from a buffer that may move, and automatic retries.
    MODES = 0x7

    WANT_READ = 2
    WANT_WRITE = 3
    SYSTEM = 5
    ENDED = 6

    RECORD_SIZE = 16 * 1024

    def self.version(value)
      return Convert.to_c_int(value || 0) unless Primitive.symbol?(value) || Primitive.string?(value)

      name = "#{value}_VERSION"
      known = name.start_with?("SSL", "TLS") && OpenSSL::SSL.constants.include?(name.to_sym)
      known ? OpenSSL::SSL.const_get(name) : raise(ArgumentError, "unrecognized version #{value.to_s.inspect}")
    end

    def self.cipher(address)
      bits = Crypto.buffer(4)
      [Crypto.text(:SSL_CIPHER_get_name, address), Crypto.text(:SSL_CIPHER_get_version, address),
       Crypto.int(:SSL_CIPHER_get_bits, address, bits), Primitive.memory_load(bits, 0, 4)]
    end
  end
end
