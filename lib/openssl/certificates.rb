# autoload: Internal::Library_openssl

module OpenSSL
  module X509
    class CertificateError < OpenSSLError; end
    class ExtensionError < OpenSSLError; end
    class NameError < OpenSSLError; end
    class StoreError < OpenSSLError; end

    V_OK = 0
    V_ERR_CERT_NOT_YET_VALID = 9
    V_ERR_CERT_HAS_EXPIRED = 10
    V_ERR_DEPTH_ZERO_SELF_SIGNED_CERT = 18
    V_ERR_SELF_SIGNED_CERT_IN_CHAIN = 19
    V_ERR_UNABLE_TO_GET_ISSUER_CERT_LOCALLY = 20
    V_ERR_HOSTNAME_MISMATCH = 62

    DEFAULT_CERT_FILE = Crypto.text(:X509_get_default_cert_file).freeze
    DEFAULT_CERT_DIR = Crypto.text(:X509_get_default_cert_dir).freeze
    DEFAULT_CERT_FILE_ENV = "SSL_CERT_FILE"
    DEFAULT_CERT_DIR_ENV = "SSL_CERT_DIR"

    class Name
      include Comparable

      DEFAULT_OBJECT_TYPE = ASN1::UTF8STRING
      OBJECT_TYPE_TEMPLATE = Hash.new(DEFAULT_OBJECT_TYPE).merge(
        %w[C countryName serialNumber dnQualifier].to_h { |name| [name, ASN1::PRINTABLESTRING] },
        %w[DC domainComponent emailAddress].to_h { |name| [name, ASN1::IA5STRING] }
      ).freeze

      COMPAT = 0
      RFC2253 = 0x1110317
      ONELINE = 0x82031f
      MULTILINE = 0x2a40006

      def self.__copy(address)
        Primitive.allocate(self).__hold(Crypto.create(NameError, :X509_NAME_free, :X509_NAME_dup, address))
      end

      def initialize(entries = [], template = nil)
        @__handle = Crypto.create(NameError, :X509_NAME_free, :X509_NAME_new)
        Convert.to_ary(entries).each { |name, value, type| add_entry(name, value, type || template&.[](name)) }
      end

      def __hold(handle) = tap { @__handle = handle }
      def __handle = @__handle

      def add_entry(name, value, type = nil)
        value = Convert.to_str(value)
        type = Convert.to_c_int(type || OBJECT_TYPE_TEMPLATE[name])
        name = Crypto.c_string(name)
        Crypto.check(NameError, :X509_NAME_add_entry_by_txt, @__handle, name, type, value, value.bytesize, -1, 0)
        self
      end

      def to_a
        Array.new(Crypto.int(:X509_NAME_entry_count, @__handle)) do |index|
          entry = Crypto.word(:X509_NAME_get_entry, @__handle, index)
          data = Crypto.word(:X509_NAME_ENTRY_get_data, entry)
          [Crypto.object_name(Crypto.word(:X509_NAME_ENTRY_get_object, entry)), Crypto.asn1_string(data),
           Crypto.int(:ASN1_STRING_type, data)]
        end
      end

      def to_s(format = nil)
        return Crypto.printed { Crypto.int(:X509_NAME_print_ex, _1, @__handle, 0, Convert.to_long(format)) } if format

        size = (4 * to_der.bytesize) + 256
        room = Crypto.buffer(size)
        Crypto.int(:X509_NAME_oneline, @__handle, room, size)
        Crypto.bytes(room, -1)
      end

      def to_utf8 = to_s(RFC2253 & ~4).force_encoding(Encoding::UTF_8)
      def inspect = "#<#{self.class} #{to_utf8}>"
      def to_der = Crypto.der(NameError, :i2d_X509_NAME, @__handle)
      def hash = Crypto.word(:X509_NAME_hash_ex, @__handle, nil, nil, nil)
      def eql?(other) = (self <=> other) == 0

      def <=>(other) = (Crypto.int(:X509_NAME_cmp, @__handle, other.__handle) <=> 0 if Primitive.kind_of?(other, Name))
      alias cmp <=>
    end

    class Extension
      def self.__new(handle) = Primitive.allocate(self).__hold(handle)

      def __hold(handle) = tap { @__handle = handle }
      def __handle = @__handle

      def oid = Crypto.object_name(Crypto.word(:X509_EXTENSION_get_object, @__handle))
      def critical? = Crypto.int(:X509_EXTENSION_get_critical, @__handle) != 0
      def value_der = Crypto.asn1_string(Crypto.word(:X509_EXTENSION_get_data, @__handle))
      def to_der = Crypto.der(ExtensionError, :i2d_X509_EXTENSION, @__handle)

      def value
        Crypto.printed do |bio|
          next if Crypto.int(:X509V3_EXT_print, bio, @__handle, 0, 0) > 0

          Crypto.int(:ASN1_STRING_print, bio, Crypto.word(:X509_EXTENSION_get_data, @__handle))
        end
      end
    end

    class ExtensionFactory
      CONTEXT_SIZE = 128
      private_constant :CONTEXT_SIZE

      attr_accessor :issuer_certificate, :subject_certificate

      def initialize(issuer_certificate = nil, subject_certificate = nil)
        @issuer_certificate = issuer_certificate
        @subject_certificate = subject_certificate
      end

      def create_ext(name, value, critical = false)
        context = Crypto.buffer(CONTEXT_SIZE)
        parties = [@issuer_certificate, @subject_certificate].map { _1 && Crypto.handle(_1, Certificate) }
        Crypto.int(:X509V3_set_ctx, context, *parties, nil, nil, 0)
        text = Crypto.c_string(critical ? "critical,#{value}" : value)
        field = Crypto.c_string(name)
        handle = Crypto::LIBRARY.create(:X509_EXTENSION_free, :X509V3_EXT_nconf, nil, context, field, text)
        Extension.__new(handle || raise(Crypto.failure(ExtensionError, "#{name} = #{value}")))
      end
    end

    class Certificate
      class << self
        def __copy(address)
          Primitive.allocate(self).__hold(Crypto.create(CertificateError, :X509_free, :X509_dup, address))
        end

        def __list(stack)
          Crypto.items(stack).map { |address| __copy(address) } if stack != 0
        end

        def load(data)
          bio = Crypto.source(data = Crypto.data(data))
          found = []
          while (handle = Crypto.try_create(:X509_free, :PEM_read_bio_X509, bio, nil, nil, "\0"))
            found << Primitive.allocate(self).__hold(handle)
          end
          found.empty? ? [new(data)] : found
        end
      end

      def initialize(data = nil)
        return __hold(Crypto.create(CertificateError, :X509_free, :X509_new)) if data.nil?

        data = Crypto.data(data)
        @__handle = Crypto.try_create(:X509_free, :d2i_X509_bio, Crypto.source(data), nil) ||
                    Crypto.create(CertificateError, :X509_free, :PEM_read_bio_X509, Crypto.source(data), nil, nil, "\0")
      end

      def initialize_copy(other) = __hold(Crypto.create(CertificateError, :X509_free, :X509_dup, other.__handle))

      def __hold(handle) = tap { @__handle = handle }
      def __handle = @__handle
      def __call(name, *arguments) = Crypto.check(CertificateError, name, @__handle, *arguments)

      def to_der = Crypto.der(CertificateError, :i2d_X509, @__handle)
      def to_text = Crypto.printed { |bio| Crypto.check(CertificateError, :X509_print, bio, @__handle) }
      def ==(other) = Primitive.kind_of?(other, Certificate) && Crypto.int(:X509_cmp, @__handle, other.__handle) == 0

      def to_pem = Crypto.printed { |bio| Crypto.check(CertificateError, :PEM_write_bio_X509, bio, @__handle) }
      alias to_s to_pem

      def version = Crypto.word(:X509_get_version, @__handle)
      def subject = Name.__copy(Crypto.word(:X509_get_subject_name, @__handle))
      def issuer = Name.__copy(Crypto.word(:X509_get_issuer_name, @__handle))
      def not_before = __time(Crypto.word(:X509_get0_notBefore, @__handle))
      def not_after = __time(Crypto.word(:X509_get0_notAfter, @__handle))
      def public_key = PKey.__wrap(Crypto.create(CertificateError, :EVP_PKEY_free, :X509_get_pubkey, @__handle))
      def signature_algorithm = Crypto.text(:OBJ_nid2ln, Crypto.int(:X509_get_signature_nid, @__handle))

      def serial
        number = Crypto.word(:X509_get_serialNumber, @__handle)
        ASN1.decode(Crypto.der(CertificateError, :i2d_ASN1_INTEGER, number)).value
      rescue CertificateError
        BN.new(0)
      end

      def __time(time)
        fields = Crypto.buffer(64) # a struct tm
        Crypto.check(CertificateError, :ASN1_TIME_to_tm, time, fields)
        second, minute, hour, day, month, year = Crypto.bytes(fields, 24).unpack("i6")
        Time.utc(year + 1900, month + 1, day, hour, minute, second)
      end

      def __set_time(name, time)
        Crypto.word(:ASN1_TIME_set, Crypto.word(name, @__handle), Convert.to_long(time.to_i))
      end

      def version=(version)
        __call(:X509_set_version, Convert.to_long(version))
      end

      def serial=(serial)
        text = Crypto.c_string(Convert.to_int(serial).to_s)
        number = Crypto.create(CertificateError, :ASN1_INTEGER_free, :s2i_ASN1_INTEGER, nil, text)
        __call(:X509_set_serialNumber, number)
      end

      def subject=(name)
        __call(:X509_set_subject_name, Crypto.handle(name, Name))
      end

      def issuer=(name)
        __call(:X509_set_issuer_name, Crypto.handle(name, Name))
      end

      def not_before=(time)
        __set_time(:X509_getm_notBefore, time)
      end

      def not_after=(time)
        __set_time(:X509_getm_notAfter, time)
      end

      def public_key=(key)
        __call(:X509_set_pubkey, Crypto.handle(key, PKey::PKey))
      end

      def extensions
        Array.new(Crypto.int(:X509_get_ext_count, @__handle)) do |index|
          address = Crypto.word(:X509_get_ext, @__handle, index)
          Extension.__new(Crypto.create(ExtensionError, :X509_EXTENSION_free, :X509_EXTENSION_dup, address))
        end
      end

      def add_extension(extension) = extension.tap { __call(:X509_add_ext, Crypto.handle(extension, Extension), -1) }
      def sign(key, digest) = tap { __call(:X509_sign, Crypto.handle(key, PKey::PKey), Crypto.digest(digest)) }
      def verify(key) = __holds?(:X509_verify, key)
      def check_private_key(key) = __holds?(:X509_check_private_key, key)
      def __holds?(name, key) = (Crypto.int(name, @__handle, Crypto.handle(key, PKey::PKey)) == 1).tap { Crypto.reason }
    end

    class Store
      attr_reader :error, :error_string, :chain

      def initialize
        @__handle = Crypto.create(StoreError, :X509_STORE_free, :X509_STORE_new)
      end

      def __call(name, *arguments) = tap { Crypto.check(StoreError, name, __handle, *arguments) }
      def add_file(path) = __call(:X509_STORE_load_file, Crypto.c_string(Paths.coerce(path)))
      def add_path(path) = __call(:X509_STORE_load_path, Crypto.c_string(Paths.coerce(path)))
      def add_cert(certificate) = __call(:X509_STORE_add_cert, Crypto.handle(certificate, Certificate))

      # Reading the system's certificates is slow, and `require "openssl"` asks for it, so it waits until first use.
      def set_default_paths
        @__wants_defaults = true
        nil
      end

      def __handle
        Crypto.check(StoreError, :X509_STORE_set_default_paths, @__handle) if @__wants_defaults
        @__wants_defaults = false
        @__handle
      end

      def flags=(flags)
        __call(:X509_STORE_set_flags, Convert.to_long(flags))
      end

      def verify(certificate, chain = nil)
        untrusted = Crypto.create(StoreError, :OPENSSL_sk_free, :OPENSSL_sk_new_null)
        chain&.each { |link| Crypto.int(:OPENSSL_sk_push, untrusted, Crypto.handle(link, Certificate)) }
        context = Crypto.create(StoreError, :X509_STORE_CTX_free, :X509_STORE_CTX_new)
        subject = Crypto.handle(certificate, Certificate)
        Crypto.check(StoreError, :X509_STORE_CTX_init, context, __handle, subject, untrusted)
        is_trusted = Crypto.int(:X509_verify_cert, context) == 1
        Crypto.reason
        @error = Crypto.int(:X509_STORE_CTX_get_error, context)
        @error_string = Crypto.text(:X509_verify_cert_error_string, @error)
        @chain = Certificate.__list(Crypto.word(:X509_STORE_CTX_get0_chain, context))
        [context, untrusted].each { |resource| Primitive.resource_release(resource) }
        is_trusted
      end
    end
  end
end
