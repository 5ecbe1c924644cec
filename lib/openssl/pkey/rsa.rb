# autoload: Internal::Library_openssl

module OpenSSL
  module PKey
    class RSA < PKey
      Crypto::Keys::CLASSES[6] = self
      Crypto::Keys.define_refusals(self, :set_key, :set_factors, :set_crt_params)
      Crypto::Keys.define_components(
        self, :EVP_PKEY_get0_RSA,
        n: :RSA_get0_n, e: :RSA_get0_e, d: :RSA_get0_d, p: :RSA_get0_p, q: :RSA_get0_q,
        dmp1: :RSA_get0_dmp1, dmq1: :RSA_get0_dmq1, iqmp: :RSA_get0_iqmp
      )

      def initialize(source = undefined, password = nil, &block)
        __check_arguments(source)
        __read("RSA", source, password, block)
      end

      def __has?(reader) = Crypto.word(reader, __unwrap(:EVP_PKEY_get0_RSA)) != 0
      def __has_public_key? = __has?(:RSA_get0_n)
      def __complete? = %i[RSA_get0_d RSA_get0_p RSA_get0_iqmp].all? { |reader| __has?(reader) }
      def public? = __has_public_key?
      def private? = __has?(:RSA_get0_d)
      def to_der = __complete? ? __traditional_der : public_to_der

      def export(cipher = nil, password = nil, &block)
        __complete? ? __write_traditional(cipher, password, block) : public_to_pem
      end
      alias to_pem export
      alias to_s export

      def sign_pss(digest, data, salt_length:, mgf1_hash:)
        sign(digest || Convert.to_str(digest), data, __pss_options(salt_length, :max, mgf1_hash))
      end

      def verify_pss(digest, signature, data, salt_length:, mgf1_hash:)
        verify(digest || Convert.to_str(digest), signature, data, __pss_options(salt_length, :auto, mgf1_hash))
      end

      def __pss_options(salt_length, wildcard, mask_digest)
        length =
          if salt_length == :digest then -1
          elsif salt_length == wildcard then -2
          elsif Primitive.symbol?(salt_length) then raise PKeyError, "unsupported salt length type"
          else Convert.to_c_int(salt_length)
          end
        name = Crypto.text(:EVP_MD_get0_name, Crypto::Digests.find(mask_digest))
        { rsa_padding_mode: "pss", rsa_pss_saltlen: length, rsa_mgf1_md: name }
      end
    end
  end
end
