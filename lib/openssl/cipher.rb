# autoload: Internal::Library_openssl

module Internal
  module Crypto
    # Finds EVP_CIPHERs. They are kept for the life of the process.
    module Ciphers
      NAMED = {}

      AUTHENTICATED = 0x200000
      ALLOW_KEY_WRAP = 1
      SET_IV_LENGTH = 0x9
      GET_TAG = 0x10
      SET_TAG = 0x11

      # For a name or an OpenSSL::Cipher.
      def self.find(value)
        return value.__state.algorithm if Primitive.kind_of?(value, OpenSSL::Cipher)

        NAMED[Convert.to_str(value)] ||=
          look_up(Crypto.c_string(value)) ||
          raise(Crypto.failure(OpenSSL::Cipher::CipherError, "unsupported cipher algorithm: #{value}"))
      end

      def self.optional(value) = (find(value) unless value.nil?)

      def self.look_up(name)
        Crypto.pointer(:EVP_get_cipherbyname, name) || Crypto.pointer(:EVP_CIPHER_fetch, nil, name, nil)
      end

      State = Struct.new(:context, :algorithm, :has_key, :tag_length)
    end
  end
end

module OpenSSL
  class Cipher
    class CipherError < OpenSSLError; end
    class AuthTagError < CipherError; end

    def self.ciphers = Crypto.algorithm_names(2)

    def initialize(name)
      raise "Cipher already initialized!" if NativeState.of(self)

      algorithm, context = Crypto::Ciphers.find(Convert.to_str(name)), __new_context
      Crypto.int(:EVP_CIPHER_CTX_set_flags, context, Crypto::Ciphers::ALLOW_KEY_WRAP)
      Crypto.check(CipherError, :EVP_CipherInit_ex, context, algorithm, nil, nil, nil, -1)
      NativeState.attach(self, Crypto::Ciphers::State.new(context, algorithm, false, 16))
    end

    def initialize_copy(other)
      Primitive.check_frozen(self)
      state, context = Crypto.expect(other, Cipher, "OpenSSL/Cipher").__state.dup, __new_context
      Crypto.check(CipherError, :EVP_CIPHER_CTX_copy, context, state.context)
      state.context = context
      NativeState.attach(self, state)
    end

    def __new_context = Crypto.create(CipherError, :EVP_CIPHER_CTX_free, :EVP_CIPHER_CTX_new)
    def __state = NativeState.of(self) || raise("Cipher not initialized!")
    def __call(name, *arguments) = Crypto.check(CipherError, name, __state.context, *arguments)
    def __start(key, iv, direction) = tap { __call(:EVP_CipherInit_ex, nil, nil, key, iv, direction) }

    def name = Crypto.text(:EVP_CIPHER_get0_name, __state.algorithm)
    def key_len = Crypto.int(:EVP_CIPHER_CTX_get_key_length, __state.context)
    def iv_len = Crypto.int(:EVP_CIPHER_CTX_get_iv_length, __state.context)
    def block_size = Crypto.int(:EVP_CIPHER_CTX_get_block_size, __state.context)
    def authenticated? = Crypto.word(:EVP_CIPHER_get_flags, __state.algorithm) & Crypto::Ciphers::AUTHENTICATED != 0
    def reset = __start(nil, nil, -1)
    def encrypt = __direct(1)
    def decrypt = __direct(0)

    def __direct(direction)
      __state.has_key = false
      __start(nil, nil, direction)
    end

    def __check_size(value, size, role)
      value.bytesize == size ? value : raise(ArgumentError, "#{role} must be #{size} bytes")
    end

    def key=(key)
      __start(__check_size(Convert.to_str(key), key_len, "key"), nil, -1)
      __state.has_key = true
    end

    def iv=(iv)
      __start(nil, __check_size(Convert.to_str(iv), iv_len, "iv"), -1)
    end

    def pkcs5_keyivgen(password, salt = nil, iterations = nil, digest = nil)
      iterations, digest = Convert.to_c_int(iterations || 2048), Crypto::Digests.find(digest || "MD5")
      password, salt = Convert.to_str(password), salt && Convert.to_str(salt)
      raise CipherError, "salt must be an 8-octet string" if salt && salt.bytesize != 8
      raise ArgumentError, "iterations must be a positive integer" if iterations <= 0

      key, iv = "\0".b * [key_len, 64].max, "\0".b * [iv_len, 16].max
      Crypto.check(CipherError, :EVP_BytesToKey, __state.algorithm, digest, salt, *Crypto.with_length(password),
                   iterations, key, iv)
      __start(key, iv, -1)
      __state.has_key = true
      nil
    end

    def key_len=(length)
      __call(:EVP_CIPHER_CTX_set_key_length, Convert.to_c_int(length))
    end

    def padding=(padding)
      __call(:EVP_CIPHER_CTX_set_padding, Convert.to_c_int(padding))
    end

    def __require_authenticated
      raise CipherError, "AEAD not supported by this cipher" unless authenticated?
    end

    def __control(request, size, data)
      __require_authenticated
      raise CipherError, "invalid length: #{size}" if size < 0

      __call(:EVP_CIPHER_CTX_ctrl, request, size, data)
    end

    def iv_len=(length)
      __control(Crypto::Ciphers::SET_IV_LENGTH, Convert.to_c_int(length), nil)
    end

    def auth_tag(length = nil)
      Crypto.room(Convert.to_c_int(length || __state.tag_length)).tap do |room|
        __control(Crypto::Ciphers::GET_TAG, room.bytesize, room)
      end
    end

    def auth_tag=(tag)
      tag = Convert.to_str(tag)
      __control(Crypto::Ciphers::SET_TAG, Crypto.length(tag), tag)
    end

    def auth_tag_len=(length)
      __control(Crypto::Ciphers::SET_TAG, length = Convert.to_c_int(length), nil)
      __state.tag_length = length
    end

    def auth_data=(data)
      __require_authenticated
      __call(:EVP_CipherUpdate, nil, Crypto.cell, *Crypto.with_length(data))
    end

    def ccm_data_len=(length)
      __call(:EVP_CipherUpdate, nil, Crypto.cell, nil, Convert.to_c_int(length))
    end

    def update(data, buffer = nil)
      raise CipherError, "key not set" unless __state.has_key

      buffer, data = Input.buffer(buffer), Convert.to_str(data)
      result = Crypto.output(Convert.to_c_int(data.bytesize + 64)) do |room, count|
        __call(:EVP_CipherUpdate, room, count, data, data.bytesize)
      end
      Input.deliver(result, buffer)
    end

    def final
      context = __state.context
      Crypto.output(block_size) do |room, count|
        next if Crypto.int(:EVP_CipherFinal_ex, context, room, count) > 0

        is_forged = authenticated? && Crypto.int(:EVP_CIPHER_CTX_is_encrypting, context) == 0
        raise Crypto.failure(AuthTagError, "AEAD authentication tag verification failed") if is_forged

        raise Crypto.failure(CipherError, "cipher final failed")
      end
    end
  end
end
