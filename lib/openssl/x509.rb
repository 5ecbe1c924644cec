# autoload: Internal::Library_openssl

module OpenSSL
  module X509
    %i[Attribute Certificate CRL Extension Name Request Revoked Store].each do |name|
      const_set(name, Class.new)
      const_set("#{name}Error", Class.new(OpenSSLError))
    end

    paths = {
      CERT_AREA: :X509_get_default_cert_area, CERT_DIR: :X509_get_default_cert_dir,
      CERT_FILE: :X509_get_default_cert_file, CERT_DIR_ENV: :X509_get_default_cert_dir_env,
      CERT_FILE_ENV: :X509_get_default_cert_file_env, PRIVATE_DIR: :X509_get_default_private_dir
    }
    paths.transform_values! { |function| Crypto.text(function) }
    if Crypto::LIBRARY.linked_in?
      # It knows only where its builder's system kept certificates. Those of Debian and Alpine, Red Hat, Fedora and SUSE follow.
      bundles = [
        paths[:CERT_FILE], "/etc/ssl/certs/ca-certificates.crt", "/etc/pki/tls/certs/ca-bundle.crt",
        "/etc/pki/ca-trust/extracted/pem/tls-ca-bundle.pem", "/etc/ssl/ca-bundle.pem"
      ]
      paths[:CERT_FILE] = bundles.find { |path| File.file?(path) } || bundles.first
    end
    Crypto.define_constants(self, "DEFAULT_", paths.transform_values(&:freeze))
  end
end

module Internal
  module Crypto
    ATTRIBUTE = Type.new(
      OpenSSL::X509::Attribute, "X509/ATTRIBUTE", OpenSSL::X509::AttributeError,
      new: :X509_ATTRIBUTE_new, free: :X509_ATTRIBUTE_free, copy: :X509_ATTRIBUTE_dup,
      from_der: :d2i_X509_ATTRIBUTE, to_der: :i2d_X509_ATTRIBUTE
    )
    CERTIFICATE = Type.new(
      OpenSSL::X509::Certificate, "X509", OpenSSL::X509::CertificateError,
      new: :X509_new, free: :X509_free, copy: :X509_dup, from_der: :d2i_X509, to_der: :i2d_X509,
      from_pem: :PEM_read_bio_X509, to_pem: :PEM_write_bio_X509, to_text: :X509_print
    )
    CRL = Type.new(
      OpenSSL::X509::CRL, "X509/CRL", OpenSSL::X509::CRLError,
      new: :X509_CRL_new, free: :X509_CRL_free, copy: :X509_CRL_dup, from_der: :d2i_X509_CRL, to_der: :i2d_X509_CRL,
      from_pem: :PEM_read_bio_X509_CRL, to_pem: :PEM_write_bio_X509_CRL, to_text: :X509_CRL_print
    )
    EXTENSION = Type.new(
      OpenSSL::X509::Extension, "X509/EXTENSION", OpenSSL::X509::ExtensionError,
      new: :X509_EXTENSION_new, free: :X509_EXTENSION_free, copy: :X509_EXTENSION_dup,
      from_der: :d2i_X509_EXTENSION, to_der: :i2d_X509_EXTENSION
    )
    NAME = Type.new(
      OpenSSL::X509::Name, "X509/NAME", OpenSSL::X509::NameError,
      new: :X509_NAME_new, free: :X509_NAME_free, copy: :X509_NAME_dup, from_der: :d2i_X509_NAME, to_der: :i2d_X509_NAME
    )
    REQUEST = Type.new(
      OpenSSL::X509::Request, "X509/REQ", OpenSSL::X509::RequestError,
      new: :X509_REQ_new, free: :X509_REQ_free, copy: :X509_REQ_dup, from_der: :d2i_X509_REQ, to_der: :i2d_X509_REQ,
      from_pem: :PEM_read_bio_X509_REQ, to_pem: :PEM_write_bio_X509_REQ, to_text: :X509_REQ_print
    )
    REVOKED = Type.new(
      OpenSSL::X509::Revoked, "X509/REV", OpenSSL::X509::RevokedError,
      new: :X509_REVOKED_new, free: :X509_REVOKED_free, copy: :X509_REVOKED_dup, to_der: :i2d_X509_REVOKED
    )
    STORE = Type.new(
      OpenSSL::X509::Store, "X509/STORE", OpenSSL::X509::StoreError, new: :X509_STORE_new, free: :X509_STORE_free
    )

    # Defines the accessors that certificates, requests and revocation lists have in common. Each takes the names of
    # the functions that get and set the field.
    class Fields
      def initialize(klass, error)
        @class = klass
        @error = error
      end

      def name(field, *functions) = define(field, *functions, NAME.method(:wrap), NAME.method(:handle))
      def time(field, *functions) = define(field, *functions, Asn1.method(:to_time), Asn1.method(:from_time))
      def serial(*functions) = define(:serial, *functions, Numbers.method(:from_asn1), Numbers.method(:to_asn1))

      def version(*functions)
        check = ->(value) { Convert.to_long(value).tap { raise @error, "version must be >= 0!" if _1 < 0 } }
        define(:version, *functions, :itself.to_proc, check)
      end

      def public_key(*functions)
        wrap = ->(address) { address == 0 ? raise(Crypto.failure(@error)) : Keys.wrap(address) }
        define(:public_key, *functions, wrap, Keys.method(:public_handle))
      end

      def signature(sign, verify)
        error = @error
        @class.define_method(:sign) do |key, digest|
          tap { __call(sign, Keys.private_handle(key), Digests.optional(digest)) }
        end
        @class.define_method(:verify) { |key| Crypto.ask(error, verify, __handle, Keys.public_handle(key)) }
      end

      # A list such as `extensions`, with `add_extension`.
      def list(item, type, count:, get:, add:, delete:, free:)
        @class.define_method("#{item}s") do
          Array.new([Crypto.int(count, __handle), 0].max) { |index| type.wrap(Crypto.word(get, __handle, index)) }
        end
        @class.define_method("add_#{item}") { |value| value.tap { __call(add, type.handle(value), -1) } }
        @class.define_method("#{item}s=") do |values|
          handles = type.handles(values)
          Crypto.int(free, Crypto.word(delete, __handle, 0)) while Crypto.int(count, __handle) > 0
          handles.each { |handle| __call(add, handle, -1) }
        end
      end

      def extensions(**functions) = list(:extension, EXTENSION, free: :X509_EXTENSION_free, **functions)

      private

      def define(field, getter, setter, to_ruby, to_native)
        @class.define_method(field) { to_ruby.call(Crypto.word(getter, __handle)) }
        @class.define_method("#{field}=") { |value| __call(setter, to_native.call(value)) }
      end
    end
  end
end
