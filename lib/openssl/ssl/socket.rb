# autoload: Internal::Library_openssl

module OpenSSL
  module SSL
    class SSLSocket
      undef_method :initialize_copy

      def initialize(io, context = nil)
        raise SSLError, "SSL already initialized" if NativeState.of(self)

        @context = context.nil? ? SSLContext.new : Crypto.expect(context, SSLContext, "OpenSSL/SSL/CTX")
        @context.setup
        @io = Crypto.expect(io, IO, "File")
        Unbuffered.stop_blocking(io.__stream)
        NativeState.attach(self, Tls::Connection.new(self, io, @context))
        super()
      end

      def __connection = NativeState.of(self) || raise("SSL is not initialized")
      def __handle = __connection.handle

      def hostname=(name)
        Crypto.check(SSLError, :SSL_ctrl, __handle, Tls::SET_HOSTNAME, 0, (Crypto.c_string(name) unless name.nil?))
        @hostname = name
      end

      def session=(session)
        Crypto.check(SSLError, :SSL_set_session, __handle, Crypto::SESSION.handle(session))
      end

      def connect = __shake_hands(:SSL_connect, :wait)
      def accept = __shake_hands(:SSL_accept, :wait)
      def connect_nonblock(exception: true) = __shake_hands(:SSL_connect, exception != false)
      def accept_nonblock(exception: true) = __shake_hands(:SSL_accept, exception != false)

      def __shake_hands(function, patience)
        result = __connection.shake_hands(function, patience)
        Primitive.symbol?(result) ? result : self
      end

      def sysread(length, buffer = nil) = __read(length, buffer, :wait)
      def syswrite(data) = __connection.write(Convert.to_str(data), :wait)

      def __read(length, buffer, patience)
        length, buffer = Input.length(length), Input.buffer(buffer)
        result = __connection.read(length, patience)
        return Input.deliver(result, buffer) if Primitive.string?(result)

        result || (raise Input.end_of_file if patience)
      end

      def pending = Crypto.int(:SSL_pending, __handle)
      def ssl_version = Crypto.text(:SSL_get_version, __handle)
      def verify_result = Crypto.word(:SSL_get_verify_result, __handle)
      def session_reused? = Crypto.int(:SSL_session_reused, __handle) == 1
      def cipher = Crypto.pointer(:SSL_get_current_cipher, __handle)&.then { Tls.cipher(_1) }
      def cert = Crypto::CERTIFICATE.wrap(Crypto.word(:SSL_get_certificate, __handle))
      def peer_cert = Crypto::CERTIFICATE.wrap(Crypto.word(:SSL_get0_peer_certificate, __handle))
      def peer_cert_chain = Crypto::CERTIFICATE.wrap_all(Crypto.word(:SSL_get_peer_cert_chain, __handle))
      def client_ca = Crypto::NAME.wrap_all(Crypto.word(:SSL_get_client_CA_list, __handle))
      def alpn_protocol = __protocol(:SSL_get0_alpn_selected)
      def npn_protocol = __protocol(:SSL_get0_next_proto_negotiated)
      def finished_message = __finished(:SSL_get_finished)
      def peer_finished_message = __finished(:SSL_get_peer_finished)

      def state
        brief = Crypto.text(:SSL_state_string, __handle)
        $VERBOSE ? "#{brief}: #{Crypto.text(:SSL_state_string_long, __handle)}" : brief
      end

      def __protocol(function)
        Crypto.int(function, __handle, name = Crypto.cell, length = Crypto.cell)
        Crypto.bytes(Crypto.load(name), Crypto.load_int(length)) if Crypto.load_int(length) > 0
      end

      def __finished(function)
        room = Crypto.room(Crypto.word(function, __handle, Crypto.cell, 0))
        room.tap { Crypto.word(function, __handle, room, room.bytesize) } unless room.empty?
      end

      def tmp_key
        return if Crypto.word(:SSL_ctrl, __handle, Tls::GET_PEER_TMP_KEY, 0, key = Crypto.cell) == 0

        Crypto::Keys.own(Crypto.adopt(:EVP_PKEY_free, Crypto.load(key)))
      end

      def export_keying_material(label, length, context = nil)
        label, context = Convert.to_str(label), context && Convert.to_str(context)
        room = Crypto.room(Convert.to_long(length))
        Crypto.check(SSLError, :SSL_export_keying_material, __handle, room, room.bytesize, label, label.bytesize,
                     context, context&.bytesize, !context.nil?)
        room
      end

      private

      def sysread_nonblock(length, buffer = nil, exception: true) = __read(length, buffer, exception != false)
      def syswrite_nonblock(data, exception: true) = __connection.write(Convert.to_str(data), exception != false)

      def stop
        __connection.stop
        nil
      end
    end
  end
end
