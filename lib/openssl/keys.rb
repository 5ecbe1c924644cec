# autoload: Internal::Library_openssl

module OpenSSL
  module PKey
    class PKeyError < OpenSSLError; end

    class << self
      def read(data, password = nil) = __wrap(__parse(data, password) || raise(PKeyError, "Could not parse PKey"))

      # With no password given, an empty one keeps the library from asking at the terminal.
      def __parse(data, password)
        data = Crypto.data(data)
        secret = Crypto.c_string(password || "")
        attempts = [[:PEM_read_bio_PrivateKey, nil, secret], [:d2i_PrivateKey_bio], [:PEM_read_bio_PUBKEY, nil, secret],
                    [:d2i_PUBKEY_bio]]
        attempts.each do |name, *rest|
          handle = Crypto.try_create(:EVP_PKEY_free, name, Crypto.source(data), nil, *rest)
          return handle if handle
        end
        nil
      end

      def __wrap(handle)
        name = Crypto.text(:EVP_PKEY_get0_type_name, handle)
        klass = { "RSA" => RSA, "EC" => EC, "DSA" => DSA, "DH" => DH }.fetch(name, PKey)
        Primitive.allocate(klass).__hold(handle)
      end

      def generate_key(algorithm, options = nil)
        name = Crypto.c_string(algorithm)
        context = Crypto.create(PKeyError, :EVP_PKEY_CTX_free, :EVP_PKEY_CTX_new_from_name, nil, name, nil)
        Crypto.check(PKeyError, :EVP_PKEY_keygen_init, context)
        __configure(context, options)
        result = Crypto.buffer(8)
        Crypto.check(PKeyError, :EVP_PKEY_keygen, context, result)
        __wrap(Primitive.resource_adopt(Primitive.memory_load(result, 0, 8), Crypto::LIBRARY.function(:EVP_PKEY_free)))
      end

      def __configure(context, options)
        options&.each do |name, value|
          Crypto.check(PKeyError, :EVP_PKEY_CTX_ctrl_str, context, *[name, value].map { Crypto.c_string(_1.to_s) })
        end
      end
    end

    class PKey
      def initialize(data, password = nil)
        key = OpenSSL::PKey.read(data, password)
        raise PKeyError, "incorrect pkey type: #{key.oid}" unless Primitive.kind_of?(self, key.class)

        __hold(key.__handle)
      end

      def __hold(handle)
        @__handle = handle
        self
      end

      def __handle = @__handle
      def oid = Crypto.text(:OBJ_nid2sn, Crypto.int(:EVP_PKEY_get_id, @__handle))
      def inspect = "#{Convert.any_to_s(self).chop} oid=#{oid}>"
      def compare?(other) = Crypto.int(:EVP_PKEY_eq, @__handle, Crypto.handle(other, PKey)) == 1
      def public_to_der = Crypto.der(PKeyError, :i2d_PUBKEY, @__handle)
      def public_to_pem = __print(:PEM_write_bio_PUBKEY)
      def private_to_der = __print(:i2d_PKCS8PrivateKey_bio, nil, nil, 0, nil, nil)
      def private_to_pem = __print(:PEM_write_bio_PKCS8PrivateKey, nil, nil, 0, nil, nil)
      def __print(name, *arguments) = Crypto.printed { |bio| Crypto.check(PKeyError, name, bio, @__handle, *arguments) }
      def __size = Crypto.int(:EVP_PKEY_get_size, @__handle)

      def __number(name)
        result = Crypto.buffer(8)
        return Crypto.reason && nil if Crypto.int(:EVP_PKEY_get_bn_param, @__handle, Crypto.c_string(name), result) != 1

        number = Primitive.resource_adopt(Primitive.memory_load(result, 0, 8), Crypto::LIBRARY.function(:BN_clear_free))
        room = Crypto.buffer((Crypto.int(:BN_num_bits, number) + 7) / 8)
        BN.new(Crypto.bytes(room, Crypto.int(:BN_bn2bin, number, room)), 2)
      end

      def sign(digest, data, options = nil)
        data = Convert.to_str(data)
        context = __digest_context(:EVP_DigestSignInit, digest, options)
        Crypto.output(__size) { Crypto.check(PKeyError, :EVP_DigestSign, context, _1, _2, data, data.bytesize) }
      end

      def verify(digest, signature, data, options = nil)
        signature, data = Convert.to_str(signature), Convert.to_str(data)
        context = __digest_context(:EVP_DigestVerifyInit, digest, options)
        result = Crypto.int(:EVP_DigestVerify, context, signature, signature.bytesize, data, data.bytesize)
        Crypto.reason
        result == 1
      end

      def __digest_context(start, digest, options)
        context = Crypto.create(PKeyError, :EVP_MD_CTX_free, :EVP_MD_CTX_new)
        inner = Crypto.buffer(8)
        Crypto.check(PKeyError, start, context, inner, Crypto.digest(digest), nil, @__handle)
        OpenSSL::PKey.__configure(Primitive.memory_load(inner, 0, 8), options)
        context
      end

      def encrypt(data, options = nil) = __transform(:EVP_PKEY_encrypt, Convert.to_str(data), options)
      def decrypt(data, options = nil) = __transform(:EVP_PKEY_decrypt, Convert.to_str(data), options)

      def __transform(name, data, options)
        context = Crypto.create(PKeyError, :EVP_PKEY_CTX_free, :EVP_PKEY_CTX_new, @__handle, nil)
        Crypto.check(PKeyError, :"#{name}_init", context)
        OpenSSL::PKey.__configure(context, options)
        Crypto.output(__size) { Crypto.check(PKeyError, name, context, _1, _2, data, data.bytesize) }
      end
    end

    # The kinds that have a format of their own for private keys.
    module Traditional
      def public? = true
      def to_der = private? ? Crypto.der(PKeyError, :i2d_PrivateKey, __handle) : public_to_der

      def export = private? ? __print(:PEM_write_bio_PrivateKey_traditional, nil, nil, 0, nil, nil) : public_to_pem
      alias to_pem export
    end
    private_constant :Traditional

    class RSA < PKey
      include Traditional

      def n = __number("n")
      def e = __number("e")
      def d = __number("d")
      def private? = !d.nil?
      alias to_s export
    end

    class EC < PKey
      include Traditional

      class Point; end

      def self.generate(curve) = OpenSSL::PKey.generate_key("EC", "ec_paramgen_curve" => curve)

      def private? = !__number("priv").nil?
      alias private_key? private?
    end

    class DSA < PKey; end
    class DH < PKey; end
  end
end
