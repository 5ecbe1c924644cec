# autoload: Internal::Library_openssl

module OpenSSL
  module X509
    class CRL
      fields = Crypto::Fields.new(self, CRLError)
      fields.version(:X509_CRL_get_version, :X509_CRL_set_version)
      fields.name(:issuer, :X509_CRL_get_issuer, :X509_CRL_set_issuer_name)
      fields.time(:last_update, :X509_CRL_get0_lastUpdate, :X509_CRL_set1_lastUpdate)
      fields.time(:next_update, :X509_CRL_get0_nextUpdate, :X509_CRL_set1_nextUpdate)
      fields.signature(:X509_CRL_sign, :X509_CRL_verify)
      fields.extensions(count: :X509_CRL_get_ext_count, get: :X509_CRL_get_ext, add: :X509_CRL_add_ext,
                        delete: :X509_CRL_delete_ext)

      alias to_s to_pem

      def initialize(source = undefined)
        Crypto::CRL.replace(self, Crypto::CRL.read(source)) unless Primitive.undefined?(source)
      end

      def signature_algorithm
        Crypto.int(:X509_CRL_get0_signature, __handle, nil, algorithm = Crypto.cell)
        Crypto::Asn1.algorithm(Crypto.load(algorithm))
      end

      def revoked = Crypto::REVOKED.wrap_all(Crypto.word(:X509_CRL_get_REVOKED, __handle)) || []
      def add_revoked(entry) = entry.tap { __add([Crypto::REVOKED.handle(entry)]) }

      def revoked=(entries)
        handles, stack = Crypto::REVOKED.handles(entries), Crypto.word(:X509_CRL_get_REVOKED, __handle)
        Crypto.int(:X509_REVOKED_free, Crypto.word(:OPENSSL_sk_pop, stack)) while Crypto.int(:OPENSSL_sk_num, stack) > 0
        __add(handles)
      end

      def __add(handles)
        handles.each do |handle|
          copy = Crypto.pointer(:X509_REVOKED_dup, handle) or raise Crypto.failure(RevokedError, "X509_REVOKED_dup")
          __call(:X509_CRL_add0_revoked, copy)
        end
        __call(:X509_CRL_sort)
      end
    end

    class Revoked
      fields = Crypto::Fields.new(self, RevokedError)
      fields.serial(:X509_REVOKED_get0_serialNumber, :X509_REVOKED_set_serialNumber)
      fields.time(:time, :X509_REVOKED_get0_revocationDate, :X509_REVOKED_set_revocationDate)
      fields.extensions(count: :X509_REVOKED_get_ext_count, get: :X509_REVOKED_get_ext, add: :X509_REVOKED_add_ext,
                        delete: :X509_REVOKED_delete_ext)

      def initialize(*) = nil
    end
  end
end
