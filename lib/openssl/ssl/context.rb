# autoload: Internal::Library_openssl

module OpenSSL
  module SSL
    class SSLContext
      Crypto.define_constants(
        self, "SESSION_CACHE_",
        OFF: 0, CLIENT: 1, SERVER: 2, BOTH: 3, NO_AUTO_CLEAR: 0x80, NO_INTERNAL_LOOKUP: 0x100, NO_INTERNAL_STORE: 0x200,
        NO_INTERNAL: 0x300
      )

      # These take effect in `setup`, which freezes the context.
      attr_accessor :cert, :key, :extra_chain_cert, :client_ca, :ca_file, :ca_path, :cert_store, :timeout,
                    :verify_mode, :verify_depth, :verify_hostname, :verify_callback, :client_cert_cb, :tmp_dh_callback,
                    :session_id_context, :session_get_cb, :session_new_cb, :session_remove_cb, :renegotiation_cb,
                    :alpn_protocols, :alpn_select_cb, :npn_protocols, :npn_select_cb, :keylog_cb
      alias ssl_timeout timeout
      alias ssl_timeout= timeout=

      undef_method :initialize_copy

      def __handle = NativeState.of(self) || NativeState.attach(self, __create)

      def __create
        handle = Crypto.create(SSLError, :SSL_CTX_free, :SSL_CTX_new, Crypto.word(:TLS_method))
        Crypto.word(:SSL_CTX_ctrl, handle, Tls::SET_MODE, Tls::MODES, nil)
        Crypto.word(:SSL_CTX_ctrl, handle, Tls::SET_DH_AUTO, 1, nil)
        handle
      end

      def __call(name, *arguments) = Crypto.check(SSLError, name, __handle, *arguments)
      def __set(name, *arguments) = Crypto.int(name, __handle, *arguments)
      def __control(request, value = 0) = Crypto.word(:SSL_CTX_ctrl, __handle, request, value, nil)

      def __change(name, *arguments)
        Primitive.check_frozen(self)
        __call(name, *arguments)
      end

      def options = Crypto.word(:SSL_CTX_get_options, __handle)
      def security_level = Crypto.int(:SSL_CTX_get_security_level, __handle)
      def ciphers = Crypto.items(Crypto.word(:SSL_CTX_get_ciphers, __handle)).map { |address| Tls.cipher(address) }

      def options=(value)
        Primitive.check_frozen(self)
        value = value.nil? ? OP_ALL : Convert.to_long(value)
        __set(:SSL_CTX_clear_options, options)
        __set(:SSL_CTX_set_options, value)
      end

      def security_level=(level)
        Primitive.check_frozen(self)
        __set(:SSL_CTX_set_security_level, Convert.to_c_int(level))
      end

      def min_version=(version)
        __change(:SSL_CTX_ctrl, Tls::SET_MIN_VERSION, Tls.version(version), nil)
      end

      def max_version=(version)
        __change(:SSL_CTX_ctrl, Tls::SET_MAX_VERSION, Tls.version(version), nil)
      end

      { "ciphers=": :SSL_CTX_set_cipher_list, "ciphersuites=": :SSL_CTX_set_ciphersuites }.each do |setter, function|
        define_method(setter) do |names|
          Primitive.check_frozen(self)
          __call(function, Tls.cipher_list(names)) unless names.nil?
        end
      end

      lists = { "groups=": Tls::SET_GROUPS, "sigalgs=": Tls::SET_SIGALGS, "client_sigalgs=": Tls::SET_CLIENT_SIGALGS }
      lists.each do |setter, request|
        define_method(setter) { |list| __change(:SSL_CTX_ctrl, request, 0, Crypto.c_string(list)) }
      end
      alias ecdh_curves= groups=

      def tmp_dh=(key)
        Primitive.check_frozen(self)
        handle = Tls.dh_parameters(key).__handle
        __call(:SSL_CTX_set0_tmp_dh_pkey, handle)
        Crypto.int(:EVP_PKEY_up_ref, handle)
        __control(Tls::SET_DH_AUTO, 0)
      end

      def enable_fallback_scsv
        __control(Tls::SET_MODE, Tls::SEND_FALLBACK_SCSV)
        nil
      end

      def add_certificate(certificate, key, chain = nil)
        Primitive.check_frozen(self)
        handle, secret = Crypto::CERTIFICATE.handle(certificate), Crypto::Keys.private_handle(key)
        links = Crypto::CERTIFICATE.handles(chain || [])
        public_key = Crypto.pointer(:X509_get0_pubkey, handle)
        is_pair = public_key && Crypto.int(:EVP_PKEY_eq, public_key, secret) == 1
        Crypto.clear_errors
        raise ArgumentError, "certificate does not contain public key" unless public_key
        raise ArgumentError, "public key mismatch" unless is_pair

        __call(:SSL_CTX_use_certificate, handle)
        __call(:SSL_CTX_use_PrivateKey, secret)
        __call(:SSL_CTX_ctrl, Tls::SET_CHAIN, 1, (Crypto.stack(links) if chain))
        self
      end

      def session_cache_mode = __control(Tls::GET_CACHE_MODE)
      def session_cache_size = __control(Tls::GET_CACHE_SIZE)
      def session_cache_stats = Tls::CACHE_STATISTICS.transform_values { |request| __control(request) }
      def session_add(session) = __use_cache(:SSL_CTX_add_session, Crypto::SESSION.handle(session)) == 1
      def session_remove(session) = __use_cache(:SSL_CTX_remove_session, Crypto::SESSION.handle(session)) == 1

      def session_cache_mode=(mode)
        __control(Tls::SET_CACHE_MODE, Convert.to_long(mode))
      end

      def session_cache_size=(size)
        __control(Tls::SET_CACHE_SIZE, Convert.to_long(size))
      end

      def flush_sessions(time = nil)
        raise ArgumentError, "arg must be Time or nil" unless time.nil? || Time === time

        tap { __use_cache(:SSL_CTX_flush_sessions, (time || Time.now).to_i) }
      end

      # The library holds the cache's lock while it calls back, so the program is told afterwards.
      def __use_cache(name, argument)
        removed = []
        result = Crypto.handled(name, __handle, argument) { |_, _, address| removed << Crypto::SESSION.share(address) }
        removed.each { |session| __report_removal(session) }
        result
      end

      def __report_removal(session)
        @session_remove_cb.call([self, session])
      rescue StandardError
        nil
      end

      def setup
        return if __ready?

        __set_up_trust
        __set_up_identity
        __set_up_sessions
        __set_up_protocols
        __set_up_callbacks
        Primitive.ivar_set(self, :@__ready, true)
        Primitive.freeze(self)
        true
      end
      alias freeze setup

      # Being frozen is not proof: `Kernel#freeze` can be reached without `setup`, and nothing would be verified.
      def __ready? = @__ready

      def __set_up_identity
        __control(Tls::CLEAR_EXTRA_CHAIN_CERTS)
        @extra_chain_cert&.each do |link|
          __call(:SSL_CTX_ctrl, Tls::ADD_EXTRA_CHAIN_CERT, 0, handle = Crypto::CERTIFICATE.handle(link))
          Crypto.int(:X509_up_ref, handle)
        end
        certificate, key = @cert && Crypto::CERTIFICATE.handle(@cert), @key && Crypto::Keys.private_handle(@key)
        return unless certificate && key

        __call(:SSL_CTX_use_certificate, certificate)
        __call(:SSL_CTX_use_PrivateKey, key)
        __call(:SSL_CTX_check_private_key)
      end

      def __set_up_trust
        __set(:SSL_CTX_set1_cert_store, Crypto::Verification.store(@cert_store).__loaded_handle) unless @cert_store.nil?
        __call(:SSL_CTX_load_verify_file, Crypto.c_path(@ca_file)) unless @ca_file.nil?
        __call(:SSL_CTX_load_verify_dir, Crypto.c_path(@ca_path)) unless @ca_path.nil?
        [@client_ca].flatten.compact.each { __call(:SSL_CTX_add_client_CA, Crypto::CERTIFICATE.handle(_1)) }
        mode = @verify_mode.nil? ? VERIFY_NONE : Convert.to_c_int(@verify_mode)
        __set(:SSL_CTX_set_verify, mode, Crypto.callback(:verify))
        __set(:SSL_CTX_set_verify_depth, Convert.to_c_int(@verify_depth)) unless @verify_depth.nil?
        __set(:SSL_CTX_set_post_handshake_auth, 1)
      end

      def __set_up_sessions
        __set(:SSL_CTX_set_timeout, Convert.to_long(@timeout)) unless @timeout.nil?
        return if @session_id_context.nil?

        __call(:SSL_CTX_set_session_id_context, *Crypto.with_length(@session_id_context))
      end

      def __set_up_protocols
        Primitive.ivar_set(self, :@__npn_offer, @npn_protocols && Tls.pack_protocols(@npn_protocols))
        return if @alpn_protocols.nil?

        status = __set(:SSL_CTX_set_alpn_protos, *Crypto.with_length(Tls.pack_protocols(@alpn_protocols)))
        raise Crypto.failure(SSLError, "SSL_CTX_set_alpn_protos") unless status == 0
      end

      def __npn_offer = @__npn_offer

      # Tls::Callbacks serves these.
      def __set_up_callbacks
        [
          [@client_cert_cb, :client_certificate, :SSL_CTX_set_client_cert_cb],
          [@session_get_cb, :find_session, :SSL_CTX_sess_set_get_cb],
          [@session_new_cb, :new_session, :SSL_CTX_sess_set_new_cb],
          [@session_remove_cb, :remove_session, :SSL_CTX_sess_set_remove_cb],
          [@renegotiation_cb, :state, :SSL_CTX_set_info_callback],
          [@keylog_cb, :key_log, :SSL_CTX_set_keylog_callback],
          [@alpn_select_cb, :alpn_select, :SSL_CTX_set_alpn_select_cb],
          [@npn_protocols, :npn_offer, :SSL_CTX_set_next_protos_advertised_cb],
          [@npn_select_cb, :npn_select, :SSL_CTX_set_next_proto_select_cb]
        ].each { |wanted, kind, function| __set(function, Crypto.callback(kind), nil) if wanted }
        __set(:SSL_CTX_callback_ctrl, Tls::SET_SERVER_NAME_CALLBACK, Crypto.callback(:server_name)) if @servername_cb
        return unless @tmp_dh_callback

        __set(:SSL_CTX_callback_ctrl, Tls::SET_TMP_DH_CALLBACK, Crypto.callback(:dh_parameters))
        __control(Tls::SET_DH_AUTO, 0)
      end
    end
  end
end
