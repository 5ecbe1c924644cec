# autoload: Internal::Library_openssl

module Internal
  module Tls
    # Serves libssl's callbacks for one socket, from the blocks of its context. Each method is named for a kind in
    # Crypto::CALLBACKS, and takes that C callback's arguments. An exception refuses, and is raised once libssl returns.
    class Callbacks
      ACCEPTED = 0
      HANDSHAKE_START = 0x10

      def initialize(socket)
        @socket = socket
        @first_context = socket.context
        @removed = []
      end

      def to_proc
        proc do |number, a, b, c, d, e|
          case Crypto::CALLBACKS[number]
          when :verify then verify(a, b)
          when :store_verify then Crypto.unsigned(a) # libssl is only building our own chain
          when :server_name then server_name(a)
          when :alpn_select then select_protocol(context.alpn_select_cb, b, c, d, e)
          when :npn_select then select_protocol(context.npn_select_cb, b, c, d, e)
          when :npn_offer then npn_offer(b, c)
          when :client_certificate then client_certificate(b, c)
          when :new_session then new_session(b)
          when :find_session then find_session(b, c, d)
          when :remove_session then @removed << Crypto::SESSION.share(b)
          when :key_log then context.keylog_cb&.call([@socket, Crypto.text_at(b)])
          when :state then state(a, b)
          when :dh_parameters then dh_parameters(b, c)
          end
        end
      end

      # libssl may hold the cache's lock while it removes a session, so the program is told afterwards.
      def report_removals
        @first_context.__report_removal(@removed.shift) until @removed.empty?
      end

      private

      def context = @socket.context
      def server? = Crypto.int(:SSL_is_server, @socket.__handle) == 1

      def verify(status, store)
        is_trusted = Crypto.unsigned(status) != 0
        is_peer = Crypto.int(:X509_STORE_CTX_get_error_depth, store) == 0
        if is_trusted && is_peer && context.verify_hostname && !server? && !right_host?(store)
          is_trusted = false
          Crypto.int(:X509_STORE_CTX_set_error, store, OpenSSL::X509::V_ERR_HOSTNAME_MISMATCH)
        end
        Crypto::Verification.decide(context.verify_callback, is_trusted, store)
      end

      # The gem's rules decide, which are not libssl's.
      def right_host?(store)
        unless (hostname = @socket.hostname)
          Warnings.warn("verify_hostname requires hostname to be set")
          return true
        end

        certificate = Crypto::CERTIFICATE.wrap(Crypto.word(:X509_STORE_CTX_get_current_cert, store))
        Primitive.same?(OpenSSL::SSL.verify_certificate_identity(certificate, hostname), true)
      end

      def server_name(connection)
        name = Crypto.text(:SSL_get_servername, connection, 0)
        chosen = context.servername_cb&.call([@socket, name]) if name
        return ACCEPTED if chosen.nil?
        unless Primitive.kind_of?(chosen, OpenSSL::SSL::SSLContext)
          raise ArgumentError, "servername_cb must return an OpenSSL::SSL::SSLContext object or nil"
        end

        chosen.setup
        return unless Crypto.pointer(:SSL_set_SSL_CTX, connection, chosen.__handle)

        Primitive.ivar_set(@socket, :@context, chosen)
        ACCEPTED
      end

      def select_protocol(block, name_cell, length_cell, offer, offer_size)
        chosen = block.call(Tls.unpack_protocols(Crypto.bytes(offer, Crypto.unsigned(offer_size))))
        @protocol = Crypto.room(0) << Convert.to_str(chosen).b
        unless @protocol.bytesize.between?(1, 255)
          raise OpenSSL::SSL::SSLError, "Selected protocol name must be 1..255 octets long"
        end

        Crypto.store(name_cell, @protocol)
        Primitive.memory_store(length_cell, 0, 1, @protocol.bytesize)
        ACCEPTED
      end

      def npn_offer(offer_cell, length_cell)
        Crypto.store(offer_cell, offer = context.__npn_offer)
        Primitive.memory_store(length_cell, 0, 4, offer.bytesize)
        ACCEPTED
      end

      # As in CRuby, a block that raises sends no certificate.
      def client_certificate(certificate_cell, key_cell)
        certificate, key = Crypto.expect(context.client_cert_cb.call(@socket), Array)
        certificate, key = Crypto::CERTIFICATE.handle(certificate), Crypto::Keys.private_handle(key)
        Crypto.int(:X509_up_ref, certificate)
        Crypto.int(:EVP_PKEY_up_ref, key)
        Crypto.store(certificate_cell, certificate)
        Crypto.store(key_cell, key)
        1
      rescue StandardError
        nil
      end

      # The result says that we took none of libssl's references.
      def new_session(address)
        context.session_new_cb&.call([@socket, Crypto::SESSION.share(address)])
        0
      end

      def find_session(id, id_size, copy_cell)
        session = context.session_get_cb&.call([@socket, Crypto.bytes(id, Crypto.unsigned(id_size))])
        return unless Primitive.kind_of?(session, OpenSSL::SSL::Session)

        Primitive.memory_store(copy_cell, 0, 4, 1)
        Crypto.load(Crypto.cell(@session = session.__handle))
      end

      def state(_connection, event)
        context.renegotiation_cb&.call(@socket) if event & HANDSHAKE_START != 0 && server?
      end

      def dh_parameters(is_export, bits)
        block = context.tmp_dh_callback || @first_context.tmp_dh_callback
        @dh = Tls.dh_parameters(block.call(@socket, Crypto.unsigned(is_export), Crypto.unsigned(bits)))
        @dh.__unwrap(:EVP_PKEY_get0_DH)
      end
    end
  end
end
