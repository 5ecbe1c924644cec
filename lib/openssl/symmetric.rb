# autoload: Internal::Library_openssl

module OpenSSL
  class Digest < ::Digest::Class
    class DigestError < OpenSSLError; end

    def initialize(algorithm, data = nil)
      @__state = MessageDigest.new(Crypto.digest(algorithm || Convert.to_str(algorithm)))
      update(data) unless data.nil?
    end

    def initialize_copy(other)
      @__state = other.__state.copy
    end

    def __state = @__state
    def name = Crypto.text(:OBJ_nid2sn, Crypto.int(:EVP_MD_get_type, @__state.algorithm))
    def digest_length = @__state.size
    def block_length = @__state.block_size
    def reset = tap { @__state.reset }

    def update(data) = tap { @__state.update(Convert.to_str(data)) }
    alias << update

    private

    def finish = @__state.finish
  end

  class HMACError < OpenSSLError; end

  class HMAC
    def initialize(key, digest)
      key = Convert.to_str(key)
      @__context = __new_context
      Crypto.check(HMACError, :HMAC_Init_ex, @__context, "#{key.b}\0", key.bytesize, Crypto.digest(digest), nil)
    end

    def initialize_copy(other)
      @__context = __new_context
      Crypto.check(HMACError, :HMAC_CTX_copy, @__context, other.__context)
    end

    def __context = @__context
    def __new_context = Crypto.create(HMACError, :HMAC_CTX_free, :HMAC_CTX_new)
    def reset = tap { Crypto.check(HMACError, :HMAC_Init_ex, @__context, nil, 0, nil, nil) }
    def digest = Crypto.output(Crypto::LARGEST_DIGEST) { Crypto.check(HMACError, :HMAC_Final, dup.__context, _1, _2) }

    def hexdigest = digest.unpack1("H*")
    alias inspect hexdigest
    alias to_s hexdigest

    def update(data)
      data = Convert.to_str(data)
      Crypto.check(HMACError, :HMAC_Update, @__context, data, data.bytesize)
      self
    end
    alias << update
  end

  module KDF
    class KDFError < OpenSSLError; end

    def self.pbkdf2_hmac(password, salt:, iterations:, length:, hash:)
      password, salt = Convert.to_str(password), Convert.to_str(salt)
      iterations, digest = Convert.to_c_int(iterations), Crypto.digest(hash || Convert.to_str(hash))
      __derive(length) do |room, size|
        Crypto.check(KDFError, :PKCS5_PBKDF2_HMAC, password, password.bytesize, salt, salt.bytesize, iterations, digest,
                     size, room)
      end
    end

    # Ruby cannot name a parameter `N`.
    def self.scrypt(password, **options)
      missing = %i[salt N r p length] - options.keys
      raise Errors.missing_keywords(missing) unless missing.empty?

      password, salt = Convert.to_str(password), Convert.to_str(options[:salt])
      costs = options.values_at(:N, :r, :p).map { |cost| Convert.to_long(cost) }
      __derive(options[:length]) do |room, size|
        Crypto.check(KDFError, :EVP_PBE_scrypt, password, password.bytesize, salt, salt.bytesize, *costs, -1, room,
                     size)
      end
    end

    def self.__derive(length)
      length = Convert.to_c_int(length)
      raise ArgumentError, "negative string size (or size too big)" if length < 0

      length == 0 ? "".b : Crypto.output(length) { |room, _| yield room, length }
    end
  end

  class Cipher
    class CipherError < OpenSSLError; end
    class AuthTagError < CipherError; end

    AUTHENTICATED = 0x200000
    SET_IV_LENGTH = 0x9
    GET_TAG = 0x10
    SET_TAG = 0x11
    private_constant :AUTHENTICATED, :SET_IV_LENGTH, :GET_TAG, :SET_TAG

    def initialize(name)
      @__algorithm = Crypto.word(:EVP_get_cipherbyname, Crypto.c_string(name))
      raise CipherError, "unsupported cipher algorithm: #{name}" if @__algorithm == 0

      @__context = Crypto.create(CipherError, :EVP_CIPHER_CTX_free, :EVP_CIPHER_CTX_new)
      __call(:EVP_CipherInit_ex, @__algorithm, nil, nil, nil, -1)
    end

    def initialize_copy(other)
      @__context = Crypto.create(CipherError, :EVP_CIPHER_CTX_free, :EVP_CIPHER_CTX_new)
      __call(:EVP_CIPHER_CTX_copy, other.__context)
    end

    def __context = @__context
    def __call(name, *arguments) = Crypto.check(CipherError, name, @__context, *arguments)
    def __start(key, iv, direction) = tap { __call(:EVP_CipherInit_ex, nil, nil, key, iv, direction) }

    def name = Crypto.text(:EVP_CIPHER_get0_name, @__algorithm)
    def key_len = Crypto.int(:EVP_CIPHER_CTX_get_key_length, @__context)
    def iv_len = Crypto.int(:EVP_CIPHER_CTX_get_iv_length, @__context)
    def block_size = Crypto.int(:EVP_CIPHER_CTX_get_block_size, @__context)
    def authenticated? = Crypto.word(:EVP_CIPHER_get_flags, @__algorithm) & AUTHENTICATED != 0
    def reset = __start(nil, nil, -1)
    def encrypt = __direct(1)
    def decrypt = __direct(0)

    def __direct(direction)
      @__has_key = false
      __start(nil, nil, direction)
    end

    def __sized(value, size, role)
      value = Convert.to_str(value)
      value.bytesize == size ? value : raise(ArgumentError, "#{role} must be #{size} bytes")
    end

    def key=(key)
      __start(__sized(key, key_len, "key"), nil, -1)
      @__has_key = true
    end

    def iv=(iv)
      __start(nil, __sized(iv, iv_len, "iv"), -1)
    end

    def iv_len=(length)
      __control(SET_IV_LENGTH, Convert.to_c_int(length), nil)
    end

    def padding=(padding)
      __call(:EVP_CIPHER_CTX_set_padding, Convert.to_c_int(padding))
    end

    def __control(request, size, data)
      raise CipherError, "authentication tag not supported by this cipher" unless authenticated?

      __call(:EVP_CIPHER_CTX_ctrl, request, size, data)
    end

    def auth_tag(length = 16) = Crypto.output(length.clamp(0, 64)) { |room, _| __control(GET_TAG, length, room) }

    def auth_tag=(tag)
      tag = Convert.to_str(tag)
      __control(SET_TAG, tag.bytesize, tag)
    end

    def auth_data=(data)
      raise CipherError, "AEAD not supported by this cipher" unless authenticated?

      data = Convert.to_str(data)
      __call(:EVP_CipherUpdate, nil, Crypto.buffer(8), data, data.bytesize)
    end

    def update(data, buffer = nil)
      raise CipherError, "key not set" unless @__has_key

      data = Convert.to_str(data)
      size = Convert.to_c_int(data.bytesize + (2 * block_size) + 32)
      result = Crypto.output(size) { |room, count| __call(:EVP_CipherUpdate, room, count, data, data.bytesize) }
      Input.deliver(result, Input.buffer(buffer))
    end

    def final
      Crypto.output(block_size) do |room, count|
        next if Crypto.int(:EVP_CipherFinal_ex, @__context, room, count) > 0
        raise Crypto.failure(AuthTagError, "AEAD authentication tag verification failed") if authenticated?

        raise Crypto.failure(CipherError, "cipher final failed")
      end
    end
  end
end
