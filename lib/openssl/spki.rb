# autoload: Internal::Library_openssl

module OpenSSL
  module Netscape
    class SPKIError < OpenSSLError; end
    class SPKI; end
  end
end

module Internal
  module Crypto
    SPKI = Type.new(
      OpenSSL::Netscape::SPKI, "NETSCAPE_SPKI", OpenSSL::Netscape::SPKIError,
      new: :NETSCAPE_SPKI_new, free: :NETSCAPE_SPKI_free, from_der: :d2i_NETSCAPE_SPKI, to_der: :i2d_NETSCAPE_SPKI,
      to_text: :NETSCAPE_SPKI_print
    )
  end
end

module OpenSSL
  module Netscape
    class SPKI
      def initialize(source = undefined)
        return if Primitive.undefined?(source)

        bytes = Convert.to_str(source)
        Crypto::SPKI.replace(self, Crypto::SPKI.parse(bytes.getbyte(0) == 0x30 ? bytes : bytes.unpack1("m")))
      end

      def to_pem = [to_der].pack("m0").b
      alias to_s to_pem

      # The second field of the first, which has no accessor.
      def __challenge = Crypto.load(Crypto.load(__handle), 8)
      def challenge = Crypto::Asn1.bytes(__challenge).then { |text| text unless text.empty? }
      def public_key = Crypto::Keys.own(Crypto.create(SPKIError, :EVP_PKEY_free, :NETSCAPE_SPKI_get_pubkey, __handle))
      def verify(key) = Crypto.ask(SPKIError, :NETSCAPE_SPKI_verify, __handle, Crypto::Keys.public_handle(key))

      def sign(key, digest)
        tap { __call(:NETSCAPE_SPKI_sign, Crypto::Keys.private_handle(key), Crypto::Digests.find(digest)) }
      end

      def challenge=(text)
        bytes = Crypto.with_length(text)
        Crypto.check(SPKIError, :ASN1_STRING_set, __challenge, *bytes)
      end

      def public_key=(key)
        __call(:NETSCAPE_SPKI_set_pubkey, Crypto::Keys.public_handle(key))
      end
    end
  end
end
