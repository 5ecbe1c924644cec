# autoload: Internal::Library_openssl

module Internal
  module Crypto
    # Yields room for a derived key.
    def self.derived(length)
      result = room(Convert.to_c_int(length))
      yield result, result.bytesize unless result.empty?
      result
    end
  end
end

module OpenSSL
  module KDF
    class KDFError < OpenSSLError; end

    module_function

    def pbkdf2_hmac(password, salt:, iterations:, length:, hash:)
      iterations, digest = Convert.to_c_int(iterations), Crypto::Digests.find(hash)
      password, salt = Convert.to_str(password), Convert.to_str(salt)
      Crypto.derived(length) do |room, size|
        Crypto.check(KDFError, :PKCS5_PBKDF2_HMAC, *Crypto.with_length(password), *Crypto.with_length(salt), iterations,
                     digest, size, room)
      end
    end

    # Ruby cannot name a parameter `N`.
    def scrypt(password, **options)
      names = %i[salt N r p length]
      raise Errors.missing_keywords(names - options.keys) unless (names - options.keys).empty?
      raise Errors.unknown_keywords(options.keys - names) if options.size > names.size

      costs = options.values_at(:N, :r, :p).map { |cost| Convert.to_long(cost) }
      password, salt = Convert.to_str(password), Convert.to_str(options[:salt])
      Crypto.derived(options[:length]) do |room, size|
        Crypto.check(KDFError, :EVP_PBE_scrypt, *Crypto.with_length(password), *Crypto.with_length(salt), *costs, -1,
                     room, size)
      end
    end

    def hkdf(key, salt:, info:, length:, hash:)
      raise ArgumentError, "length must be non-negative" if Convert.to_long(length) < 0

      context = Crypto.create(KDFError, :EVP_PKEY_CTX_free, :EVP_PKEY_CTX_new_from_name, nil, "HKDF\0", nil)
      Crypto.check(KDFError, :EVP_PKEY_derive_init, context)
      Crypto.check(KDFError, :EVP_PKEY_CTX_set_hkdf_md, context, Crypto::Digests.find(hash))
      Crypto.check(KDFError, :EVP_PKEY_CTX_set1_hkdf_salt, context, *Crypto.with_length(salt))
      Crypto.check(KDFError, :EVP_PKEY_CTX_set1_hkdf_key, context, *Crypto.with_length(key))
      Crypto.check(KDFError, :EVP_PKEY_CTX_add1_hkdf_info, context, *Crypto.with_length(info))
      Crypto.output(Convert.to_c_int(length)) { Crypto.check(KDFError, :EVP_PKEY_derive, context, _1, _2) }
    end
  end
end
