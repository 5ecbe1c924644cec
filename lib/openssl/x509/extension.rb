# autoload: Internal::Library_openssl

module OpenSSL
  module X509
    class Extension
      def initialize(oid, value = undefined, critical = false)
        return Crypto::EXTENSION.replace(self, Crypto::EXTENSION.read(oid)) if Primitive.undefined?(value)

        self.oid = oid
        self.value = value
        self.critical = critical
      end

      def __data = Crypto.word(:X509_EXTENSION_get_data, __handle)
      def oid = Crypto::Asn1.name(Crypto.word(:X509_EXTENSION_get_object, __handle))
      def critical? = Crypto.int(:X509_EXTENSION_get_critical, __handle) == 1
      def value_der = Crypto::Asn1.bytes(__data)

      def value
        Crypto.printed do |bio|
          Crypto.int(:ASN1_STRING_print, bio, __data) if Crypto.int(:X509V3_EXT_print, bio, __handle, 0, 0) <= 0
          Crypto.clear_errors
        end
      end

      def oid=(name)
        __call(:X509_EXTENSION_set_object, Crypto::Asn1.object(name, ExtensionError))
      end

      def value=(data)
        bytes = Crypto.with_length(Crypto.encoded(data))
        Crypto.check(ExtensionError, :ASN1_OCTET_STRING_set, __data, *bytes)
      end

      def critical=(flag)
        __call(:X509_EXTENSION_set_critical, flag ? 1 : 0)
      end
    end

    class ExtensionFactory
      # More than an X509V3_CTX takes.
      CONTEXT_SIZE = 256
      SOURCES = {
        issuer_certificate: Crypto::CERTIFICATE, subject_certificate: Crypto::CERTIFICATE,
        subject_request: Crypto::REQUEST, crl: Crypto::CRL
      }.freeze
      private_constant :CONTEXT_SIZE, :SOURCES

      attr_accessor :config

      SOURCES.each do |name, type|
        attr_reader name

        define_method("#{name}=") do |value|
          type.handle(value)
          instance_variable_set("@#{name}", value)
        end
      end

      def initialize(issuer_certificate = nil, subject_certificate = nil, subject_request = nil, crl = nil)
        SOURCES.keys.zip([issuer_certificate, subject_certificate, subject_request, crl]) do |name, value|
          __send__("#{name}=", value) unless value.nil?
        end
      end

      def create_ext(oid, value, critical = false)
        id = Crypto.int(:OBJ_ln2nid, name = Crypto.c_string(oid))
        name = Crypto.word(:OBJ_nid2sn, id) unless id == 0
        text = "#{"critical," if critical}#{Convert.to_str(value)}"
        config = @config && Crypto.expect(@config, Config, "OpenSSL/CONF").__handle
        handle = Crypto::LIBRARY.create(:X509_EXTENSION_free, :X509V3_EXT_nconf, config, __context(config), name,
                                        Crypto.c_string(text))
        Crypto::EXTENSION.own(handle || raise(Crypto.failure(ExtensionError, "#{oid} = #{text}")))
      end

      def __context(config)
        context = Primitive.resource_allocate(CONTEXT_SIZE, 0, 0)
        sources = SOURCES.map { |name, type| instance_variable_get("@#{name}")&.then { type.handle(_1) } }
        Crypto.int(:X509V3_set_ctx, context, *sources, 0)
        Crypto.int(:X509V3_set_nconf, context, config)
        context
      end
    end
  end
end
