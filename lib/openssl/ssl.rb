# autoload: Internal::Library_openssl

module OpenSSL
  module SSL
    class SSLError < OpenSSLError; end

    class SSLErrorWaitReadable < SSLError
      include IO::WaitReadable
    end

    class SSLErrorWaitWritable < SSLError
      include IO::WaitWritable
    end

    VERIFY_NONE = 0
    VERIFY_PEER = 1
    VERIFY_FAIL_IF_NO_PEER_CERT = 2
    VERIFY_CLIENT_ONCE = 4

    SSL2_VERSION = 0x2
    SSL3_VERSION = 0x300
    TLS1_VERSION = 0x301
    TLS1_1_VERSION = 0x302
    TLS1_2_VERSION = 0x303
    TLS1_3_VERSION = 0x304

    OP_ALL = 0x80000850

    bits = {
      CLEANSE_PLAINTEXT: 1, LEGACY_SERVER_CONNECT: 2, ENABLE_KTLS: 3, TLSEXT_PADDING: 4, SAFARI_ECDHE_ECDSA_BUG: 6,
      IGNORE_UNEXPECTED_EOF: 7, ALLOW_CLIENT_RENEGOTIATION: 8, DISABLE_TLSEXT_CA_NAMES: 9, ALLOW_NO_DHE_KEX: 10,
      DONT_INSERT_EMPTY_FRAGMENTS: 11, NO_TICKET: 14, NO_SESSION_RESUMPTION_ON_RENEGOTIATION: 16, NO_COMPRESSION: 17,
      ALLOW_UNSAFE_LEGACY_RENEGOTIATION: 18, NO_ENCRYPT_THEN_MAC: 19, ENABLE_MIDDLEBOX_COMPAT: 20,
      PRIORITIZE_CHACHA: 21, CIPHER_SERVER_PREFERENCE: 22, TLS_ROLLBACK_BUG: 23, NO_ANTI_REPLAY: 24, NO_SSLv3: 25,
      NO_TLSv1: 26, NO_TLSv1_2: 27, NO_TLSv1_1: 28, NO_TLSv1_3: 29, NO_RENEGOTIATION: 30, CRYPTOPRO_TLSEXT_BUG: 31
    }
    obsolete = %i[
      EPHEMERAL_RSA MICROSOFT_BIG_SSLV3_BUFFER MICROSOFT_SESS_ID_BUG MSIE_SSLV2_RSA_PADDING NETSCAPE_CA_DN_BUG
      NETSCAPE_CHALLENGE_BUG NETSCAPE_DEMO_CIPHER_CHANGE_BUG NETSCAPE_REUSE_CIPHER_CHANGE_BUG NO_SSLv2 PKCS1_CHECK_1
      PKCS1_CHECK_2 SINGLE_DH_USE SINGLE_ECDH_USE SSLEAY_080_CLIENT_DH_BUG SSLREF2_REUSE_CERT_TYPE_BUG
      TLS_BLOCK_PADDING_BUG TLS_D5_BUG
    ]
    Crypto.define_constants(self, "OP_", bits.transform_values { |bit| 1 << bit })
    Crypto.define_constants(self, "OP_", obsolete.to_h { |name| [name, 0] })
  end
end

module Internal
  # libssl's numbers and formats.
  module Tls
    # The requests of SSL_CTX_ctrl and SSL_ctrl, which C reaches through macros.
    SET_TMP_DH_CALLBACK = 6
    ADD_EXTRA_CHAIN_CERT = 14
    SET_MODE = 33
    SET_CACHE_SIZE = 42
    GET_CACHE_SIZE = 43
    SET_CACHE_MODE = 44
    GET_CACHE_MODE = 45
    SET_SERVER_NAME_CALLBACK = 53
    SET_HOSTNAME = 55
    CLEAR_EXTRA_CHAIN_CERTS = 83
    SET_CHAIN = 88
    SET_GROUPS = 92
    SET_SIGALGS = 98
    SET_CLIENT_SIGALGS = 102
    GET_PEER_TMP_KEY = 109
    SET_DH_AUTO = 118
    SET_MIN_VERSION = 123
    SET_MAX_VERSION = 124
    CACHE_STATISTICS = {
      cache_num: 20, connect: 21, connect_good: 22, connect_renegotiate: 23, accept: 24, accept_good: 25,
      accept_renegotiate: 26, cache_hits: 27, cb_hits: 28, cache_misses: 29, cache_full: 31, timeouts: 30
    }.freeze

    # Partial writes from a buffer that may move, automatic retries, and no buffers for an idle connection.
    MODES = 0x17
    SEND_FALLBACK_SCSV = 0x80

    VERSIONS = %w[SSL2 SSL3 TLS1 TLS1_1 TLS1_2 TLS1_3].to_h { [_1, OpenSSL::SSL.const_get("#{_1}_VERSION")] }.freeze

    def self.version(value)
      return Convert.to_c_int(value || 0) if value.nil? || Primitive.integer?(value)

      name = Primitive.symbol?(value) ? value.name : Convert.to_str(value)
      VERSIONS[name] or raise ArgumentError, "unrecognized version #{name.inspect}"
    end

    def self.cipher(address)
      bits = Crypto.cell
      [Crypto.text(:SSL_CIPHER_get_name, address), Crypto.text(:SSL_CIPHER_get_version, address),
       Crypto.int(:SSL_CIPHER_get_bits, address, bits), Crypto.load_int(bits)]
    end

    def self.dh_parameters(key)
      Crypto::Keys.handle(key)
      OpenSSL::PKey::DH === key ? key : raise(OpenSSL::PKey::PKeyError, "invalid pkey type #{key.oid} (expected DH)")
    end

    # From a String, or a list of names or of what `ciphers` returns.
    def self.cipher_list(names)
      Crypto.c_string(Primitive.array?(names) ? names.map { (Convert.try_ary(_1) || [_1])[0].to_s }.join(":") : names)
    end

    # ALPN and NPN put each protocol's length before its name.
    def self.pack_protocols(names)
      packed = "".b
      names.each do |name|
        name = Convert.to_str(name).b
        raise OpenSSL::SSL::SSLError, "protocol must be 1..255 octets long" unless name.bytesize.between?(1, 255)

        packed << name.bytesize << name
      end
      packed
    end

    def self.unpack_protocols(packed)
      names = []
      names << packed.slice!(0, packed.getbyte(0) + 1).byteslice(1..) until packed.empty?
      names
    end
  end
end
