# autoload: Internal::Library_openssl

module OpenSSL
  module SSL
    class Session
      class SessionError < OpenSSLError; end
    end
  end
end

module Internal
  module Crypto
    SESSION = Type.new(
      OpenSSL::SSL::Session, "SSL/Session", OpenSSL::SSL::Session::SessionError,
      free: :SSL_SESSION_free, from_der: :d2i_SSL_SESSION, to_der: :i2d_SSL_SESSION,
      from_pem: :PEM_read_bio_SSL_SESSION, to_pem: :PEM_write_bio_SSL_SESSION, to_text: :SSL_SESSION_print
    )

    # A cache knows a session by its address, so one that comes from libssl is not copied.
    def SESSION.share(address)
      Crypto.int(:SSL_SESSION_up_ref, address)
      own(Crypto.adopt(:SSL_SESSION_free, address))
    end
  end
end

module OpenSSL
  module SSL
    class Session
      def initialize(source)
        handle = SSLSocket === source ? Crypto::SESSION.create(:SSL_get1_session, source.__handle) : __read(source)
        Crypto::SESSION.replace(self, handle)
      end

      def __read(source)
        Crypto::SESSION.read(source)
      rescue SessionError
        raise ArgumentError, "unknown type", cause: nil
      end

      def __version = Crypto.int(:SSL_SESSION_get_protocol_version, __handle)
      def time = Time.at(Crypto.word(:SSL_SESSION_get_time, __handle))
      def timeout = Crypto.word(:SSL_SESSION_get_timeout, __handle)

      def id
        address = Crypto.word(:SSL_SESSION_get_id, __handle, length = Crypto.cell)
        Crypto.bytes(address, Crypto.load_int(length))
      end

      def ==(other)
        Crypto::SESSION.handle(other)
        __version == other.__version && id == other.id
      end

      def time=(time)
        Crypto.word(:SSL_SESSION_set_time, __handle, Crypto::Asn1.seconds(time))
      end

      def timeout=(seconds)
        Crypto.word(:SSL_SESSION_set_timeout, __handle, Convert.to_long(seconds))
      end
    end
  end
end
