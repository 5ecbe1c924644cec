# autoload: Internal::Library_openssl

module Internal
  module Crypto
    # Runs a program's `verify_callback` for one certificate of a chain.
    module Verification
      # An X509_STORE_CTX, and what it points to.
      State = Struct.new(:handle, :referenced)

      # 1 to accept the certificate, and 0 to refuse it.
      def self.decide(callback, is_trusted, address)
        return is_trusted ? 1 : 0 unless callback

        is_accepted = Primitive.same?(consult(callback, is_trusted, address), true)
        if is_accepted then Crypto.int(:X509_STORE_CTX_set_error, address, OpenSSL::X509::V_OK)
        elsif Crypto.int(:X509_STORE_CTX_get_error, address) == OpenSSL::X509::V_OK
          Crypto.int(:X509_STORE_CTX_set_error, address, OpenSSL::X509::V_ERR_CERT_REJECTED)
        end
        is_accepted ? 1 : 0
      end

      def self.consult(callback, is_trusted, address)
        context = OpenSSL::X509::StoreContext.allocate
        NativeState.attach(context, State.new(address))
        callback.call(is_trusted, context)
      rescue StandardError, ScriptError
        Warnings.warn("exception in verify_callback is ignored")
        false
      ensure
        NativeState.detach(context)
      end

      def self.store(value) = Crypto.expect(value, OpenSSL::X509::Store, "OpenSSL/X509/STORE")

      # Calls a function that verifies against a Store. The block gives its arguments, from the store's handle.
      def self.run(function, trusted)
        Crypto.handled(function, *yield(store(trusted).__loaded_handle), &handler(trusted.verify_callback))
      end

      # The handler of the `store_verify` callback.
      def self.handler(callback)
        proc { |_, status, address| decide(callback, Crypto.unsigned(status) != 0, address) }
      end
    end
  end
end

module OpenSSL
  module X509
    class Store
      LOAD_FILE = 1
      ADD_DIRECTORY = 2
      ADD_STORE = 3
      PEM = 1
      DEFAULT = 3
      private_constant :LOAD_FILE, :ADD_DIRECTORY, :ADD_STORE, :PEM, :DEFAULT

      attr_reader :verify_callback, :error, :error_string, :chain

      undef_method :initialize_copy

      def initialize(*arguments)
        Warnings.warn("OpenSSL::X509::Store.new does not take any arguments") unless arguments.empty?
        @verify_callback = @error = @error_string = @chain = nil
      end

      def __change(name, *arguments)
        Primitive.check_frozen(self)
        __call(name, *arguments)
        self
      end

      def add_cert(certificate) = __change(:X509_STORE_add_cert, Crypto::CERTIFICATE.handle(certificate))
      def add_crl(crl) = __change(:X509_STORE_add_crl, Crypto::CRL.handle(crl))
      def add_file(path) = __change(:X509_STORE_load_file, Crypto.c_path(path))
      def add_path(path) = __change(:X509_STORE_load_path, Crypto.c_path(path))

      def verify_callback=(callback)
        @verify_callback = callback
        Crypto.int(:X509_STORE_set_verify_cb, __handle, (Crypto.callback(:store_verify) if callback))
      end

      def flags=(flags)
        __change(:X509_STORE_set_flags, Convert.to_long(flags))
      end

      def purpose=(purpose)
        __change(:X509_STORE_set_purpose, Convert.to_c_int(purpose))
      end

      def trust=(trust)
        __change(:X509_STORE_set_trust, Convert.to_c_int(trust))
      end

      def time=(time)
        Primitive.check_frozen(self)
        seconds = Crypto::Asn1.seconds(time)
        Crypto.int(:X509_VERIFY_PARAM_set_time, Crypto.word(:X509_STORE_get0_param, __handle), seconds)
      end

      # `require "openssl"` calls this, and parsing the system's bundle takes far longer than all the rest. So that one
      # file waits until the store is used. Whatever the environment names is read now.
      def set_default_paths
        Primitive.check_frozen(self)
        if ENV.key?(DEFAULT_CERT_FILE_ENV)
          __call(:X509_STORE_set_default_paths)
        else
          __look_up(:X509_LOOKUP_hash_dir, ADD_DIRECTORY, nil, DEFAULT)
          __look_up(:X509_LOOKUP_store, ADD_STORE, nil, 0)
          @__awaiting_bundle = __handle
        end
        nil
      end

      # A default location need not exist.
      def __look_up(method, request, path, format)
        lookup = Crypto.pointer(:X509_STORE_add_lookup, __handle, Crypto.word(method))
        Crypto.int(:X509_LOOKUP_ctrl, lookup || raise(Crypto.failure(StoreError)), request, path, format, nil)
        Crypto.clear_errors
      end

      # The handle for verifying with.
      def __loaded_handle
        if Primitive.same?(@__awaiting_bundle, __handle)
          __look_up(:X509_LOOKUP_file, LOAD_FILE, Crypto.c_string(DEFAULT_CERT_FILE), PEM)
          Primitive.ivar_set(self, :@__awaiting_bundle, nil)
        end
        __handle
      end

      def verify(certificate, chain = nil, &block)
        context = StoreContext.new(self, certificate, chain)
        result = context.__verify(block || @verify_callback)
        @error, @error_string, @chain = context.error, context.error_string, context.chain
        result
      end
    end

    class StoreContext
      undef_method :initialize_copy

      def initialize(store, certificate = nil, chain = nil)
        raise StoreError, "STORE_CTX is already initialized" if NativeState.of(self)

        trusted = Crypto::Verification.store(store).__loaded_handle
        certificate &&= Crypto::CERTIFICATE.handle(certificate)
        links = chain && Crypto::CERTIFICATE.handles(chain)
        untrusted = links && Crypto.stack(links)
        handle = Crypto.create(StoreError, :X509_STORE_CTX_free, :X509_STORE_CTX_new)
        Crypto.check(StoreError, :X509_STORE_CTX_init, handle, trusted, certificate, untrusted)
        NativeState.attach(self, Crypto::Verification::State.new(handle, [trusted, certificate, links, untrusted]))
        @verify_callback = store.verify_callback
      end

      def __state = NativeState.of(self) || raise("STORE_CTX is out of scope!")
      def __handle = __state.handle
      def verify = __verify(@verify_callback)

      def __verify(callback)
        state = __state
        raise StoreError, "a verification is in progress" unless state.referenced

        Crypto.int(:X509_STORE_CTX_set_verify_cb, state.handle, Crypto.callback(:store_verify))
        status = Crypto.handled(:X509_verify_cert, state.handle, &Crypto::Verification.handler(callback))
        raise Crypto.failure(CertificateError, "X509_verify_cert") if status < 0

        Crypto.clear_errors
        status == 1
      end

      def chain = Crypto::CERTIFICATE.wrap_all(Crypto.word(:X509_STORE_CTX_get0_chain, __handle))
      def current_cert = Crypto::CERTIFICATE.wrap(Crypto.word(:X509_STORE_CTX_get_current_cert, __handle))
      def current_crl = Crypto::CRL.wrap(Crypto.word(:X509_STORE_CTX_get0_current_crl, __handle))
      def error = Crypto.int(:X509_STORE_CTX_get_error, __handle)
      def error_depth = Crypto.int(:X509_STORE_CTX_get_error_depth, __handle)
      def error_string = Crypto.text(:X509_verify_cert_error_string, error)

      def error=(code)
        Crypto.int(:X509_STORE_CTX_set_error, __handle, Convert.to_c_int(code))
      end

      def flags=(flags)
        Crypto.int(:X509_STORE_CTX_set_flags, __handle, Convert.to_long(flags))
      end

      def purpose=(purpose)
        Crypto.check(StoreError, :X509_STORE_CTX_set_purpose, __handle, Convert.to_c_int(purpose))
      end

      def trust=(trust)
        Crypto.check(StoreError, :X509_STORE_CTX_set_trust, __handle, Convert.to_c_int(trust))
      end

      def time=(time)
        Crypto.int(:X509_STORE_CTX_set_time, __handle, 0, Crypto::Asn1.seconds(time))
      end
    end
  end
end
