# autoload: Internal::Library_openssl

module OpenSSL
  module X509
    class Request
      fields = Crypto::Fields.new(self, RequestError)
      fields.version(:X509_REQ_get_version, :X509_REQ_set_version)
      fields.name(:subject, :X509_REQ_get_subject_name, :X509_REQ_set_subject_name)
      fields.public_key(:X509_REQ_get0_pubkey, :X509_REQ_set_pubkey)
      fields.signature(:X509_REQ_sign, :X509_REQ_verify)
      fields.list(:attribute, Crypto::ATTRIBUTE, count: :X509_REQ_get_attr_count, get: :X509_REQ_get_attr,
                  add: :X509_REQ_add1_attr, delete: :X509_REQ_delete_attr, free: :X509_ATTRIBUTE_free)

      alias to_s to_pem

      def initialize(source = undefined)
        Crypto::REQUEST.replace(self, Crypto::REQUEST.read(source)) unless Primitive.undefined?(source)
      end

      def signature_algorithm
        Crypto.int(:X509_REQ_get0_signature, __handle, nil, algorithm = Crypto.cell)
        Crypto::Asn1.algorithm(Crypto.load(algorithm))
      end
    end

    class Attribute
      def initialize(oid = undefined, value = undefined)
        return if Primitive.undefined?(oid)
        return Crypto::ATTRIBUTE.replace(self, Crypto::ATTRIBUTE.read(oid)) if Primitive.undefined?(value)

        self.oid = oid
        self.value = value
      end

      def __object = Crypto.word(:X509_ATTRIBUTE_get0_object, __handle)
      def oid = Crypto::Asn1.name(__object)
      def value = (ASN1.decode(to_der).value[1] if Crypto.int(:X509_ATTRIBUTE_count, __handle) > 0)

      def oid=(name)
        __call(:X509_ATTRIBUTE_set1_object, Crypto::Asn1.object(name, AttributeError))
      end

      def value=(set)
        members = Crypto.expect(set, ASN1::ASN1Data).to_der
        type = Crypto.der(AttributeError, :i2d_ASN1_OBJECT, __object)
        Crypto::ATTRIBUTE.replace(self, Crypto::ATTRIBUTE.parse(ASN1::Sequence.new([type, members]).to_der))
      end
    end
  end
end
