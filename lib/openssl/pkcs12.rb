# autoload: Internal::Library_openssl

module OpenSSL
  class PKCS12
    class PKCS12Error < OpenSSLError; end
  end
end

module Internal
  module Crypto
    PKCS12 = Type.new(
      OpenSSL::PKCS12, "PKCS12", OpenSSL::PKCS12::PKCS12Error,
      new: :PKCS12_new, free: :PKCS12_free, from_der: :d2i_PKCS12, to_der: :i2d_PKCS12
    )
  end
end

module OpenSSL
  class PKCS12
    KEY_EX = 0x10
    KEY_SIG = 0x80

    attr_reader :key, :certificate, :ca_certs

    def self.create(password, name, key, certificate, ca_certs = nil, key_scheme = nil, certificate_scheme = nil,
                    key_iterations = nil, mac_iterations = nil, key_usage = nil)
      texts = [password, name].map { |text| text && Crypto.c_string(text) }
      numbers = [key_iterations, mac_iterations, key_usage].map { |number| Convert.to_c_int(number || 0) }
      raise ArgumentError, "Unknown key usage type #{key_usage}" unless [0, KEY_EX, KEY_SIG].include?(numbers.last)

      contents = [Crypto::Keys.private_handle(key), Crypto::CERTIFICATE.handle(certificate)]
      schemes = [__scheme(key_scheme), __scheme(certificate_scheme)]
      Crypto::CERTIFICATE.stacked(ca_certs || []) do |chain|
        handle = Crypto::PKCS12.create(:PKCS12_create, *texts, *contents, chain, *schemes, *numbers)
        Crypto::PKCS12.own(handle).__hold(key, certificate, ca_certs)
      end
    end

    def self.__scheme(name)
      return 0 if name.nil?

      id = Crypto.int(:OBJ_txt2nid, Crypto.c_string(name))
      Crypto.clear_errors
      id.nonzero? or raise ArgumentError, "Unknown PBE algorithm #{name}"
    end

    def initialize(source = undefined, password = nil)
      return if Primitive.undefined?(source)

      Crypto::PKCS12.replace(self, Crypto::PKCS12.read(source))
      cells = Array.new(3) { Crypto.cell }
      __call(:PKCS12_parse, password && Crypto.c_string(password), *cells)
      Crypto.clear_errors
      key, certificate, chain = cells.map { |cell| Crypto.load(cell).nonzero? }
      own = ->(address) { Crypto::CERTIFICATE.own(Crypto.adopt(:X509_free, address)) }
      __hold(key && Crypto::Keys.own(Crypto.adopt(:EVP_PKEY_free, key)), certificate&.then(&own),
             chain && Crypto.items(chain).map(&own))
      Crypto.int(:OPENSSL_sk_free, chain)
    end

    def __hold(key, certificate, ca_certs)
      @key, @certificate, @ca_certs = key, certificate, ca_certs
      self
    end

    def set_mac(password, salt = nil, iterations = nil, digest = nil)
      salt = salt.nil? ? [nil, 0] : Crypto.with_length(salt)
      __call(:PKCS12_set_mac, *Crypto.with_length(password), *salt, Convert.to_c_int(iterations || 0),
             Crypto::Digests.optional(digest))
      true
    end
  end
end
