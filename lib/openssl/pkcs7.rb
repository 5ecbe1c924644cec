# autoload: Internal::Library_openssl

module OpenSSL
  class PKCS7
    class PKCS7Error < OpenSSLError; end
    class SignerInfo; end
    class RecipientInfo; end
  end
end

module Internal
  module Crypto
    PKCS7 = Type.new(
      OpenSSL::PKCS7, "PKCS7", OpenSSL::PKCS7::PKCS7Error,
      new: :PKCS7_new, free: :PKCS7_free, copy: :PKCS7_dup, from_der: :d2i_PKCS7, to_der: :i2d_PKCS7,
      from_pem: :PEM_read_bio_PKCS7, to_pem: :PEM_write_bio_PKCS7
    )

    # The fields of pkcs7.h's structures that have no accessor, as offsets.
    module Pkcs7
      TYPE = 24
      CONTENT = 32
      CERTIFICATES = 16
      CRLS = 24
      RECIPIENTS = { enveloped: 8, signedAndEnveloped: 48 }.freeze
      ISSUER_AND_SERIAL = 8
      ENCRYPTED_KEY = 24

      # libcrypto's numbers for objects and requests.
      TYPES = { data: 21, signed: 22, enveloped: 23, signedAndEnveloped: 24, digest: 25, encrypted: 26 }.freeze
      CONTENT_TYPE = 50
      SIGNING_TIME = 52
      SET_DETACHED = 1
      GET_DETACHED = 2

      # A signer or a recipient. It refers to a key or a certificate, which ASN.1's own copying leaves behind.
      class Party < Type
        def initialize(klass, offset, **)
          super(klass, klass.name.delete_prefix("OpenSSL::"), OpenSSL::PKCS7::PKCS7Error, **)
          @offset = offset
          klass.define_method(:issuer) { NAME.wrap(Crypto.load(Crypto.load(__handle, ISSUER_AND_SERIAL))) }
          klass.define_method(:serial) { Numbers.from_asn1(Crypto.load(Crypto.load(__handle, ISSUER_AND_SERIAL), 8)) }
          klass.undef_method(:initialize_copy)
        end

        def copy(address) = Crypto.adopt(@functions[:free], unowned_copy(address))

        def unowned_copy(address)
          result = Crypto.pointer(:ASN1_item_dup, Crypto.word(@functions[:item]), address)
          raise Crypto.failure(@error) unless result

          referenced = Crypto.load(address, @offset)
          Crypto.int(@functions[:retain], referenced) unless referenced == 0
          Crypto.store(result + @offset, referenced)
          result
        end

        # Gives a copy to a message, and returns its address.
        def add(function, message, party)
          address = unowned_copy(handle(party))
          return address if Crypto.int(function, message, address) > 0

          Crypto.int(@functions[:free], address)
          raise Crypto.failure(@error, function)
        end
      end

      SIGNER = Party.new(OpenSSL::PKCS7::SignerInfo, 56, new: :PKCS7_SIGNER_INFO_new, free: :PKCS7_SIGNER_INFO_free,
                                                         item: :PKCS7_SIGNER_INFO_it, retain: :EVP_PKEY_up_ref)
      RECIPIENT = Party.new(OpenSSL::PKCS7::RecipientInfo, 32, new: :PKCS7_RECIP_INFO_new, free: :PKCS7_RECIP_INFO_free,
                                                               item: :PKCS7_RECIP_INFO_it, retain: :X509_up_ref)

      def self.flags(value) = Convert.to_c_int(value || 0)
      def self.reading(data, &) = data.nil? ? yield(nil) : Crypto.reading(Crypto.input(data), &)
    end
  end
end

module OpenSSL
  class PKCS7
    Crypto.define_constants(
      self, "",
      TEXT: 1, NOCERTS: 2, NOSIGS: 4, NOCHAIN: 8, NOINTERN: 16, NOVERIFY: 32, DETACHED: 64, BINARY: 128, NOATTR: 256,
      NOSMIMECAP: 512
    )
    Signer = SignerInfo

    attr_reader :data
    attr_accessor :error_string
    alias to_s to_pem

    def self.sign(certificate, key, data, chain = nil, flags = nil)
      signer = [Crypto::CERTIFICATE.handle(certificate), Crypto::Keys.private_handle(key)]
      Crypto::CERTIFICATE.stacked(chain || []) do |links|
        Crypto.reading(Crypto.input(data)) do |bio|
          allocate.__take(Crypto::PKCS7.create(:PKCS7_sign, *signer, links, bio, Crypto::Pkcs7.flags(flags)), data)
        end
      end
    end

    def self.encrypt(certificates, data, cipher = nil, flags = nil)
      raise ArgumentError, "#{self}.encrypt needs a cipher: RC2-40-CBC is no longer the default" if cipher.nil?

      settings = [Crypto::Ciphers.find(cipher), Crypto::Pkcs7.flags(flags)]
      Crypto::CERTIFICATE.stacked(certificates) do |recipients|
        Crypto.reading(Crypto.input(data)) do |bio|
          allocate.__take(Crypto::PKCS7.create(:PKCS7_encrypt, recipients, bio, *settings), data)
        end
      end
    end

    def self.read_smime(source)
      content = Crypto.cell
      handle = Crypto.reading(Crypto.input(source)) { |bio| Crypto::PKCS7.create(:SMIME_read_PKCS7, bio, content) }
      detached = Crypto.load(content).nonzero?
      allocate.__take(handle, detached && Crypto.using(Crypto.adopt(:BIO_free, detached)) { Crypto.drain(_1) })
    end

    def self.write_smime(message, data = nil, flags = nil)
      handle, flags = Crypto::PKCS7.handle(message), Crypto::Pkcs7.flags(flags)
      data ||= message.data
      flags |= DETACHED if data && message.detached?
      Crypto::Pkcs7.reading(data) do |content|
        Crypto.printed { |bio| Crypto.check(PKCS7Error, :SMIME_write_PKCS7, bio, handle, content, flags) }
      end
    end

    def initialize(source = undefined)
      Primitive.undefined?(source) ? __take_blank : __take(Crypto::PKCS7.read(source), nil)
    end

    def __take_blank = Crypto::PKCS7.replace(self, Crypto::PKCS7.create(:PKCS7_new))

    def __take(handle, data)
      raise PKCS7Error, "No content in PKCS7 data" if Crypto.load(handle, Crypto::Pkcs7::CONTENT) == 0

      @data, @error_string = data, nil
      Crypto::PKCS7.replace(self, handle)
    end

    def __field(offset) = Crypto.load(Crypto.load(__handle, Crypto::Pkcs7::CONTENT), offset)
    def __signed? = type == :signed || type == :signedAndEnveloped
    def __list(offset) = __signed? ? __field(offset) : 0

    def type = Crypto::Pkcs7::TYPES.key(Crypto.int(:OBJ_obj2nid, Crypto.load(__handle, Crypto::Pkcs7::TYPE)))
    def detached? = type == :signed && Crypto.word(:PKCS7_ctrl, __handle, Crypto::Pkcs7::GET_DETACHED, 0, nil) == 1
    def detached = detached?
    def certificates = Crypto::CERTIFICATE.wrap_all(__list(Crypto::Pkcs7::CERTIFICATES))
    def crls = Crypto::CRL.wrap_all(__list(Crypto::Pkcs7::CRLS))
    def signers = Crypto::Pkcs7::SIGNER.wrap_all(Crypto.word(:PKCS7_get_signer_info, __handle)) || []
    def recipients = Crypto::Pkcs7::RECIPIENTS[type]&.then { Crypto::Pkcs7::RECIPIENT.wrap_all(__field(_1)) } || []
    def to_text = Crypto.printed { |bio| Crypto.check(PKCS7Error, :PKCS7_print_ctx, bio, __handle, 0, nil) }
    def add_certificate(certificate) = tap { __call(:PKCS7_add_certificate, Crypto::CERTIFICATE.handle(certificate)) }
    def add_crl(crl) = tap { __call(:PKCS7_add_crl, Crypto::CRL.handle(crl)) }
    def add_recipient(recipient) = tap { Crypto::Pkcs7::RECIPIENT.add(:PKCS7_add_recipient_info, __handle, recipient) }

    def type=(name)
      id = Crypto::Pkcs7::TYPES[Convert.to_sym(name)] or raise PKCS7Error, "unknown type \"#{name}\""
      __take_blank
      __call(:PKCS7_set_type, id)
    end

    def detached=(flag)
      raise PKCS7Error, "must specify a boolean" unless flag == true || flag == false
      raise PKCS7Error, "only a signed message can be detached" unless type == :signed

      Crypto.word(:PKCS7_ctrl, __handle, Crypto::Pkcs7::SET_DETACHED, flag, nil)
    end

    def cipher=(cipher)
      __call(:PKCS7_set_cipher, Crypto::Ciphers.find(cipher))
    end

    def certificates=(list)
      __empty(Crypto::Pkcs7::CERTIFICATES, :X509_free)
      list.each { |certificate| add_certificate(certificate) }
    end

    def crls=(list)
      __empty(Crypto::Pkcs7::CRLS, :X509_CRL_free)
      list.each { |crl| add_crl(crl) }
    end

    def __empty(offset, destructor)
      stack = __list(offset)
      Crypto.int(destructor, Crypto.word(:OPENSSL_sk_pop, stack)) while Crypto.int(:OPENSSL_sk_num, stack) > 0
    end

    def add_signer(signer)
      added = Crypto::Pkcs7::SIGNER.add(:PKCS7_add_signer, __handle, signer)
      return self unless type == :signed

      plain = Crypto.word(:OBJ_nid2obj, Crypto::Pkcs7::TYPES[:data])
      Crypto.check(PKCS7Error, :PKCS7_add_signed_attribute, added, Crypto::Pkcs7::CONTENT_TYPE, ASN1::OBJECT, plain)
      self
    end

    def add_data(data)
      bytes = Crypto.input(data)
      __call(:PKCS7_content_new, Crypto::Pkcs7::TYPES[:data]) if type == :signed
      Crypto.using(Crypto.create(PKCS7Error, :BIO_free_all, :PKCS7_dataInit, __handle, nil)) do |bio|
        Crypto.check(PKCS7Error, :BIO_write, bio, *Crypto.with_length(bytes)) unless bytes.empty?
        Crypto.check(PKCS7Error, :BIO_ctrl, bio, Crypto::BIO_FLUSH, 0, nil)
        __call(:PKCS7_dataFinal, bio)
      end
      @data = nil
      data
    end
    alias data= add_data

    def verify(certificates, store, content = nil, flags = nil)
      handle, flags, status = __handle, Crypto::Pkcs7.flags(flags), nil
      Crypto::CERTIFICATE.stacked(certificates || []) do |signers|
        Crypto::Pkcs7.reading(content || @data) do |input|
          @data = Crypto.printed do |output|
            status = Crypto::Verification.run(:PKCS7_verify, store) { [handle, signers, _1, input, output, flags] }
          end
        end
      end
      @error_string = (Crypto.text(:ERR_reason_error_string, Crypto.word(:ERR_peek_error)) unless status == 1)
      Crypto.clear_errors
      status == 1
    end

    def decrypt(key, certificate = nil, flags = nil)
      recipient = [Crypto::Keys.private_handle(key), certificate && Crypto::CERTIFICATE.handle(certificate)]
      Crypto.printed { |bio| __call(:PKCS7_decrypt, *recipient, bio, Crypto::Pkcs7.flags(flags)) }
    ensure
      Crypto.clear_errors
    end

    class SignerInfo
      alias name issuer

      def initialize(certificate, key, digest)
        signer = [Crypto::CERTIFICATE.handle(certificate), Crypto::Keys.private_handle(key)]
        __call(:PKCS7_SIGNER_INFO_set, *signer, Crypto::Digests.find(digest))
      end

      def signed_time
        value = Crypto.pointer(:PKCS7_get_signed_attribute, __handle, Crypto::Pkcs7::SIGNING_TIME)
        raise PKCS7Error, "PKCS7_get_signed_attribute" unless value

        is_time = [ASN1::UTCTIME, ASN1::GENERALIZEDTIME].include?(Crypto.int(:ASN1_TYPE_get, value))
        Crypto::Asn1.to_time(Crypto.load(value, 8)) if is_time
      end
    end

    class RecipientInfo
      def initialize(certificate) = __call(:PKCS7_RECIP_INFO_set, Crypto::CERTIFICATE.handle(certificate))
      def enc_key = Crypto::Asn1.bytes(Crypto.load(__handle, Crypto::Pkcs7::ENCRYPTED_KEY))
    end
  end
end
