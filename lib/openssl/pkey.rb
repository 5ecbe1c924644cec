# autoload: Internal::Library_openssl

module Internal
  module Crypto
    # Reads, writes and makes EVP_PKEYs.
    module Keys
      # The class for each algorithm that has one, by the algorithm's number.
      CLASSES = {}

      # What a decoder looks for, in order: a file may have parameters before its private key.
      SELECTIONS = { key_pair: 0x87, parameters: 0x84, public_key: 0x86 }.freeze

      def self.error = OpenSSL::PKey::PKeyError
      def self.check(...) = Crypto.check(error, ...)
      def self.create(...) = Crypto.create(error, :EVP_PKEY_free, ...)
      def self.handle(key) = Crypto.expect(key, OpenSSL::PKey::PKey, "OpenSSL/EVP_PKEY").__handle
      def self.class_for(handle) = CLASSES[Crypto.int(:EVP_PKEY_get_base_id, handle)] || OpenSSL::PKey::PKey
      def self.own(handle) = class_for(handle).allocate.tap { |key| NativeState.attach(key, handle) }

      # Keys cannot be changed, so they may be shared.
      def self.wrap(address)
        check(:EVP_PKEY_up_ref, address)
        own(Crypto.adopt(:EVP_PKEY_free, address))
      end

      def self.private_handle(key)
        handle = handle(key)
        raise ArgumentError, "private key is needed" if Convert.responds?(key, :private?) && !key.private?

        handle
      end

      def self.public_handle(key)
        handle = handle(key)
        raise error, "parameters missing" if Crypto.int(:EVP_PKEY_missing_parameters, handle) == 1
        raise error, "public key missing" if CLASSES.any? { |_, klass| klass === key } && !key.__has_public_key?

        handle
      end

      # nil if the bytes hold no key.
      def self.read(bytes, passwords)
        (decode(bytes, "DER\0", nil, nil, passwords) if bytes.getbyte(0) == 0x30) ||
          decode(bytes, "PEM\0", nil, nil, passwords)
      end

      # The DER of one algorithm's own structure, which may look just like that of another.
      def self.read_bare(bytes, algorithm)
        decode(bytes, "DER\0", "type-specific\0", Crypto.c_string(algorithm), proc {}) if bytes.getbyte(0) == 0x30
      end

      def self.decode(bytes, format, structure, algorithm, passwords)
        found = Crypto.cell
        SELECTIONS.each_value do |selection|
          decoder = Crypto.create(error, :OSSL_DECODER_CTX_free, :OSSL_DECODER_CTX_new_for_pkey, found, format,
                                  structure, algorithm, selection, nil, nil)
          Crypto.using(decoder) { Crypto.reading(bytes) { |bio| run_decoder(decoder, bio, format, passwords) } }
          return Crypto.adopt(:EVP_PKEY_free, Crypto.load(found)) if Crypto.load(found) != 0
        end
        nil
      ensure
        Crypto.clear_errors
      end

      # Skips the blocks of a PEM file that hold something else.
      def self.run_decoder(decoder, bio, format, passwords)
        check(:OSSL_DECODER_CTX_set_pem_password_cb, decoder, Crypto.callback(:password), nil)
        while (unread = Crypto.unread(bio)) > 0
          break if Crypto.handled(:OSSL_DECODER_from_bio, decoder, bio, &passwords) == 1
          break if format == "DER\0" || Crypto.unread(bio) >= unread
        end
      end

      def self.write_private(function, handle, cipher, password, block)
        cipher, passwords = Ciphers.optional(cipher), Password.new(password, block)
        Crypto.printed do |bio|
          status = Crypto.handled(function, bio, handle, cipher, nil, 0, Crypto.callback(:password), nil, &passwords)
          raise Crypto.failure(error, function) if status <= 0
        end
      end

      def self.context(handle) = Crypto.create(error, :EVP_PKEY_CTX_free, :EVP_PKEY_CTX_new, handle, nil)

      def self.configure(context, options)
        return if options.nil?

        Crypto.expect(options, Hash).each do |name, value|
          name = name.name if Primitive.symbol?(name)
          next if Crypto.int(:EVP_PKEY_CTX_ctrl_str, context, Crypto.c_string(name), Crypto.c_string(value.to_s)) > 0

          raise Crypto.failure(error, "EVP_PKEY_CTX_ctrl_str(ctx, #{name}, #{value})")
        end
      end

      def self.generator(algorithm)
        return context(algorithm.__handle) if Primitive.kind_of?(algorithm, OpenSSL::PKey::PKey)

        LIBRARY.create(:EVP_PKEY_CTX_free, :EVP_PKEY_CTX_new_from_name, nil, Crypto.c_string(algorithm), nil) or
          raise Crypto.failure(error, "algorithm #{algorithm} not found")
      end

      def self.generate(start, algorithm, options)
        context, result = generator(algorithm), Crypto.cell
        check(start, context)
        configure(context, options)
        Crypto.int(:EVP_PKEY_CTX_set_cb, context, Crypto.callback(:progress))
        status = Crypto.handled(:EVP_PKEY_generate, context, result) do
          yield(*Array.new(2) { |index| Crypto.int(:EVP_PKEY_CTX_get_keygen_info, context, index) }) if block_given?
          Crypto.allow_interrupts
          1
        end
        raise Crypto.failure(error, "EVP_PKEY_keygen") if status <= 0

        own(Crypto.adopt(:EVP_PKEY_free, Crypto.load(result)))
      end

      def self.from_raw(function, algorithm, bytes)
        name = Crypto.c_string(Primitive.symbol?(algorithm) ? algorithm.name : algorithm)
        own(create(function, nil, name, nil, *Crypto.with_length(bytes)))
      end

      # Defines a reader for each number of a key. `unwrap` gets the algorithm's own structure.
      def self.define_components(klass, unwrap, readers)
        readers.each do |name, reader|
          klass.define_method(name) { BIGNUM.wrap(Crypto.word(reader, __unwrap(unwrap))) }
        end
      end

      # OpenSSL 3 cannot change a key.
      def self.define_refusals(klass, *names)
        message = "is incompatible with OpenSSL 3.0"
        label = klass.name.split("::").last.downcase
        names.each { |name| klass.define_method(name) { |*| raise Keys.error, "#{label}##{name} #{message}" } }
      end
    end
  end
end

module OpenSSL
  module PKey
    class PKeyError < OpenSSLError; end

    module_function

    def read(source, password = nil, &block)
      handle = Crypto::Keys.read(Crypto.input(source), Crypto::Password.new(password, block))
      Crypto::Keys.own(handle || raise(PKeyError, "Could not parse PKey"))
    end

    def generate_parameters(algorithm, options = nil, &)
      Crypto::Keys.generate(:EVP_PKEY_paramgen_init, algorithm, options, &)
    end

    def generate_key(algorithm, options = nil, &) = Crypto::Keys.generate(:EVP_PKEY_keygen_init, algorithm, options, &)
    def new_raw_private_key(type, bytes) = Crypto::Keys.from_raw(:EVP_PKEY_new_raw_private_key_ex, type, bytes)
    def new_raw_public_key(type, bytes) = Crypto::Keys.from_raw(:EVP_PKEY_new_raw_public_key_ex, type, bytes)

    class PKey
      def initialize
        raise TypeError, "OpenSSL::PKey::PKey can't be instantiated directly; see docs" if instance_of?(PKey)
      end

      def initialize_copy(other)
        __check_blank
        Crypto.expect(other, PKey, "OpenSSL/EVP_PKEY")
        __take(Crypto::Keys.create(:EVP_PKEY_dup, other.__handle)) if NativeState.of(other)
      end

      def __handle = NativeState.of(self) || raise("PKEY wasn't initialized!")
      def __unwrap(function) = Crypto.pointer(function, __handle) || raise(Crypto.failure(PKeyError, function))
      def __check_blank = NativeState.of(self) && raise(TypeError, "pkey already initialized")

      def __take(handle)
        klass = Crypto::Keys.class_for(handle)
        is_right = klass == PKey ? Crypto::Keys::CLASSES.none? { |_, other| other === self } : klass === self
        return NativeState.attach(self, handle) if is_right

        raise PKeyError, "incorrect pkey type: #{Crypto.text(:OBJ_nid2sn, Crypto.int(:EVP_PKEY_get_base_id, handle))}"
      end

      def __check_arguments(source)
        __check_blank
        return unless Primitive.undefined?(source)

        raise ArgumentError,
              "#{self.class}.new cannot be called without arguments; pkeys are immutable with OpenSSL 3.0"
      end

      def __read(algorithm, source, password, block)
        passwords, bytes = Crypto::Password.new(password, block), Crypto.input(source)
        handle = Crypto::Keys.read_bare(bytes, algorithm) || Crypto::Keys.read(bytes, passwords)
        __take(handle || raise(PKeyError, algorithm == "DH" ? "could not parse pkey" : "Neither PUB key nor PRIV key"))
      end

      def oid
        id = Crypto.int(:EVP_PKEY_get_id, __handle)
        id > 0 ? Crypto.text(:OBJ_nid2sn, id) : raise(PKeyError, "EVP_PKEY_id")
      end

      def inspect
        provider = Crypto.pointer(:EVP_PKEY_get0_provider, __handle)
        details = {
          oid: (oid if Crypto.int(:EVP_PKEY_get_id, __handle) > 0),
          type_name: Crypto.text(:EVP_PKEY_get0_type_name, __handle),
          provider: provider && Crypto.text(:OSSL_PROVIDER_get0_name, provider)
        }
        "#{Convert.any_to_s(self).chop}#{details.compact.map { |name, value| " #{name}=#{value}" }.join}>"
      end

      def to_text
        %i[EVP_PKEY_print_private EVP_PKEY_print_public EVP_PKEY_print_params].each do |function|
          status = nil
          text = Crypto.printed { |bio| status = Crypto.int(function, bio, __handle, 0, nil) }
          return text.tap { Crypto.clear_errors } if status == 1
        end
        raise Crypto.failure(PKeyError, "EVP_PKEY_print_params")
      end

      def private_to_der(cipher = undefined, password = nil, &block)
        __write_pkcs8(:i2d_PKCS8PrivateKey_bio, cipher, password, block)
      end

      def private_to_pem(cipher = undefined, password = nil, &block)
        __write_pkcs8(:PEM_write_bio_PKCS8PrivateKey, cipher, password, block)
      end

      # A nil cipher is refused: the key would be written in the clear.
      def __write_pkcs8(function, cipher, password, block)
        cipher = Primitive.undefined?(cipher) ? nil : cipher || Convert.to_str(cipher)
        Crypto::Keys.write_private(function, __handle, cipher, password, block)
      end

      def __write_traditional(cipher, password, block)
        Crypto::Keys.write_private(:PEM_write_bio_PrivateKey_traditional, __handle, cipher, password, block)
      end

      def __traditional_der = Crypto.der(PKeyError, :i2d_PrivateKey, __handle)
      def public_to_der = Crypto.der(PKeyError, :i2d_PUBKEY, __handle)
      def public_to_pem = Crypto.printed { |bio| Crypto::Keys.check(:PEM_write_bio_PUBKEY, bio, __handle) }
      def raw_private_key = __raw(:EVP_PKEY_get_raw_private_key)
      def raw_public_key = __raw(:EVP_PKEY_get_raw_public_key)
      def __raw(function) = Crypto.measured_output { |room, count| Crypto::Keys.check(function, __handle, room, count) }

      def compare?(other)
        ids = [__handle, Crypto::Keys.handle(other)].map { |handle| Crypto.int(:EVP_PKEY_get_id, handle) }
        raise TypeError, "cannot match different PKey types" if ids[0] != ids[1]

        Crypto.ask(PKeyError, :EVP_PKEY_eq, __handle, other.__handle)
      end

      def sign(digest, data, options = nil)
        __digesting(:EVP_DigestSignInit, Crypto::Keys.private_handle(self), digest, options) do |context|
          data = Convert.to_str(data)
          Crypto.measured_output { Crypto::Keys.check(:EVP_DigestSign, context, _1, _2, data, data.bytesize) }
        end
      end

      def verify(digest, signature, data, options = nil)
        __digesting(:EVP_DigestVerifyInit, Crypto::Keys.public_handle(self), digest, options) do |context|
          __check_signature(:EVP_DigestVerify, context, signature, data)
        end
      end

      def __check_signature(function, context, signature, data)
        signature, data = Convert.to_str(signature), Convert.to_str(data)
        Crypto.ask(PKeyError, function, context, signature, signature.bytesize, data, data.bytesize)
      end

      def __digesting(start, handle, digest, options)
        Crypto.using(Crypto.create(PKeyError, :EVP_MD_CTX_free, :EVP_MD_CTX_new)) do |context|
          Crypto::Keys.check(start, context, inner = Crypto.cell, Crypto::Digests.optional(digest), nil, handle)
          Crypto::Keys.configure(Crypto.load(inner), options)
          yield context
        end
      end

      def sign_raw(digest, data, options = nil)
        __transform(:EVP_PKEY_sign_init, :EVP_PKEY_sign, digest, data, options)
      end

      def encrypt(data, options = nil) = __transform(:EVP_PKEY_encrypt_init, :EVP_PKEY_encrypt, nil, data, options)
      def decrypt(data, options = nil) = __transform(:EVP_PKEY_decrypt_init, :EVP_PKEY_decrypt, nil, data, options)

      def verify_raw(digest, signature, data, options = nil)
        Crypto::Keys.public_handle(self)
        __operating(:EVP_PKEY_verify_init, digest, options) { __check_signature(:EVP_PKEY_verify, _1, signature, data) }
      end

      def verify_recover(digest, signature, options = nil)
        Crypto::Keys.public_handle(self)
        __transform(:EVP_PKEY_verify_recover_init, :EVP_PKEY_verify_recover, digest, signature, options)
      end

      def derive(peer)
        __operating(:EVP_PKEY_derive_init, nil, nil) do |context|
          Crypto::Keys.check(:EVP_PKEY_derive_set_peer, context, Crypto::Keys.handle(peer))
          Crypto.measured_output { |room, count| Crypto::Keys.check(:EVP_PKEY_derive, context, room, count) }
        end
      end

      def __transform(start, function, digest, data, options)
        __operating(start, digest, options) do |context|
          data = Convert.to_str(data)
          Crypto.measured_output { Crypto::Keys.check(function, context, _1, _2, data, data.bytesize) }
        end
      end

      def __operating(start, digest, options)
        Crypto.using(Crypto::Keys.context(__handle)) do |context|
          Crypto::Keys.check(start, context)
          Crypto::Keys.check(:EVP_PKEY_CTX_set_signature_md, context, Crypto::Digests.find(digest)) unless digest.nil?
          Crypto::Keys.configure(context, options)
          yield context
        end
      end

      def __passes?(function)
        Crypto.using(Crypto::Keys.context(__handle)) { |context| Crypto.int(function, context) == 1 }
      end
    end
  end
end
