# autoload: Internal::Library_openssl

module OpenSSL
  module PKey
    class DSA < PKey
      Crypto::Keys::CLASSES[116] = self
      Crypto::Keys.define_refusals(self, :set_key, :set_pqg)
      Crypto::Keys.define_components(
        self, :EVP_PKEY_get0_DSA,
        p: :DSA_get0_p, q: :DSA_get0_q, g: :DSA_get0_g, pub_key: :DSA_get0_pub_key, priv_key: :DSA_get0_priv_key
      )

      def initialize(source = undefined, password = nil, &block)
        __check_arguments(source)
        __read("DSA", source, password, block)
      end

      def __has_public_key? = !pub_key.nil?
      def public? = __has_public_key?
      def private? = !priv_key.nil?
      def to_der = private? ? __traditional_der : public_to_der

      def export(cipher = nil, password = nil, &block)
        private? ? __write_traditional(cipher, password, block) : public_to_pem
      end
      alias to_pem export
      alias to_s export
    end

    class DH < PKey
      Crypto::Keys::CLASSES[28] = self
      Crypto::Keys.define_refusals(self, :set_key, :set_pqg)
      Crypto::Keys.define_components(
        self, :EVP_PKEY_get0_DH,
        p: :DH_get0_p, q: :DH_get0_q, g: :DH_get0_g, pub_key: :DH_get0_pub_key, priv_key: :DH_get0_priv_key
      )

      def initialize(source = undefined, &block)
        __check_arguments(source)
        __read("DH", source, nil, block)
      end

      def __has_public_key? = !pub_key.nil?
      def public? = __has_public_key?
      def private? = !priv_key.nil?
      def params_ok? = __passes?(:EVP_PKEY_param_check).tap { Crypto.clear_errors }
      def to_der = Crypto.der(PKeyError, :i2d_DHparams, __unwrap(:EVP_PKEY_get0_DH))

      def export = Crypto.printed { Crypto::Keys.check(:PEM_write_bio_DHparams, _1, __unwrap(:EVP_PKEY_get0_DH)) }
      alias to_pem export
      alias to_s export
    end
  end
end
