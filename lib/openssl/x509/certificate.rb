# autoload: Internal::Library_openssl

module OpenSSL
  module X509
    class Certificate
      fields = Crypto::Fields.new(self, CertificateError)
      fields.version(:X509_get_version, :X509_set_version)
      fields.serial(:X509_get0_serialNumber, :X509_set_serialNumber)
      fields.name(:subject, :X509_get_subject_name, :X509_set_subject_name)
      fields.name(:issuer, :X509_get_issuer_name, :X509_set_issuer_name)
      fields.time(:not_before, :X509_get0_notBefore, :X509_set1_notBefore)
      fields.time(:not_after, :X509_get0_notAfter, :X509_set1_notAfter)
      fields.public_key(:X509_get0_pubkey, :X509_set_pubkey)
      fields.signature(:X509_sign, :X509_verify)
      fields.extensions(count: :X509_get_ext_count, get: :X509_get_ext, add: :X509_add_ext, delete: :X509_delete_ext)

      alias to_s to_pem

      def self.load(source)
        bytes = Crypto.input(source)
        found = __read_each(bytes, :d2i_X509_bio)
        Crypto.clear_errors
        return found unless found.empty?

        found = __read_each(bytes, :PEM_read_bio_X509)
        is_at_end = Crypto.text(:ERR_reason_error_string, Crypto.word(:ERR_peek_last_error)) == "no start line"
        raise Crypto.failure(CertificateError) unless is_at_end

        Crypto.clear_errors
        found.empty? ? raise(CertificateError, "No certificates found in file") : found
      end

      def self.__read_each(bytes, function)
        found = []
        Crypto.reading(bytes) do |bio|
          while (handle = Crypto::LIBRARY.create(:X509_free, function, bio, nil, nil, nil))
            found << Crypto::CERTIFICATE.own(handle)
          end
        end
        found
      end

      def initialize(source = undefined)
        Crypto::CERTIFICATE.replace(self, Crypto::CERTIFICATE.read(source)) unless Primitive.undefined?(source)
      end

      def signature_algorithm = Crypto::Asn1.algorithm(Crypto.word(:X509_get0_tbs_sigalg, __handle))
      def tbs_bytes = Crypto.der(CertificateError, :i2d_re_X509_tbs, __handle)

      def ==(other)
        Certificate === other && Crypto.int(:X509_cmp, __handle, other.__handle).tap { Crypto.clear_errors } == 0
      end

      def check_private_key(key)
        Crypto.ask(CertificateError, :X509_check_private_key, __handle, Crypto::Keys.private_handle(key))
      end
    end
  end
end
