# autoload: Internal::Library_openssl

module OpenSSL
  module Timestamp
    class TimestampError < OpenSSLError; end

    %i[Request Response TokenInfo].each { |name| const_set(name, Class.new) }
  end
end

module Internal
  module Crypto
    # RFC 3161's messages.
    module Timestamps
      ERROR = OpenSSL::Timestamp::TimestampError

      def self.type(name, **) = Type.new(OpenSSL::Timestamp.const_get(name), "Timestamp/#{name}", ERROR, **)

      REQUEST = type(:Request, new: :TS_REQ_new, free: :TS_REQ_free, from_der: :d2i_TS_REQ, to_der: :i2d_TS_REQ,
                               to_text: :TS_REQ_print_bio)
      RESPONSE = type(:Response, free: :TS_RESP_free, from_der: :d2i_TS_RESP, to_der: :i2d_TS_RESP,
                                 to_text: :TS_RESP_print_bio)
      TOKEN = type(:TokenInfo, free: :TS_TST_INFO_free, from_der: :d2i_TS_TST_INFO, to_der: :i2d_TS_TST_INFO,
                               to_text: :TS_TST_INFO_print_bio)

      # By their bits in a response.
      FAILURES = {
        BAD_ALG: 0, BAD_REQUEST: 2, BAD_DATA_FORMAT: 5, TIME_NOT_AVAILABLE: 14, UNACCEPTED_POLICY: 15,
        UNACCEPTED_EXTENSION: 16, ADD_INFO_NOT_AVAILABLE: 17, SYSTEM_FAILURE: 25
      }.freeze
      VERIFY_SIGNATURE = 1

      def self.check(...) = Crypto.check(ERROR, ...)

      # Defines the readers that a request and a token share.
      def self.define_readers(klass, version:, imprint:, policy:, nonce:)
        klass.define_method(:__imprint) { Crypto.word(imprint, __handle) }
        klass.define_method(:__algorithm) { Crypto.word(:TS_MSG_IMPRINT_get_algo, __imprint) }
        klass.define_method(:version) { Crypto.word(version, __handle) }
        klass.define_method(:algorithm) { Asn1.name(Crypto.load(__algorithm)) }
        klass.define_method(:message_imprint) { Asn1.bytes(Crypto.word(:TS_MSG_IMPRINT_get_msg, __imprint)) }
        klass.define_method(:policy_id) { Crypto.pointer(policy, __handle)&.then { Asn1.name(_1) } }
        klass.define_method(:nonce) { Crypto.pointer(nonce, __handle)&.then { Numbers.from_asn1(_1) } }
      end
    end
  end
end

module OpenSSL
  module Timestamp
    class Request
      Crypto::Timestamps.define_readers(
        self, version: :TS_REQ_get_version, imprint: :TS_REQ_get_msg_imprint, policy: :TS_REQ_get_policy_id,
              nonce: :TS_REQ_get_nonce
      )

      def initialize(source = undefined)
        type = Crypto::Timestamps::REQUEST
        return type.replace(self, type.read(source)) unless Primitive.undefined?(source)

        self.version = 1
        self.cert_requested = true
      end

      def cert_requested? = Crypto.int(:TS_REQ_get_cert_req, __handle) == 1

      def to_der
        has_algorithm = Crypto.word(:OBJ_length, Crypto.load(__algorithm)) > 0
        raise TimestampError, "Message imprint missing algorithm" unless has_algorithm
        raise TimestampError, "Message imprint missing hashed message" if message_imprint.empty?

        Crypto::Timestamps::REQUEST.der(self)
      end

      def version=(version)
        raise TimestampError, "version must be >= 0!" if (version = Convert.to_long(version)) < 0

        __call(:TS_REQ_set_version, version)
      end

      def algorithm=(name)
        object = Crypto::Asn1.object(name)
        Crypto::Timestamps.check(:X509_ALGOR_set0, __algorithm, Crypto.word(:OBJ_dup, object), ASN1::NULL, nil)
      end

      def message_imprint=(digest)
        bytes = Crypto.with_length(digest)
        Crypto::Timestamps.check(:TS_MSG_IMPRINT_set_msg, __imprint, *bytes)
      end

      def policy_id=(oid)
        __call(:TS_REQ_set_policy_id, Crypto::Asn1.object(oid))
      end

      def nonce=(number)
        __call(:TS_REQ_set_nonce, Crypto::Numbers.to_asn1(number))
      end

      def cert_requested=(flag)
        __call(:TS_REQ_set_cert_req, flag ? 1 : 0)
      end
    end

    class TokenInfo
      Crypto::Timestamps.define_readers(
        self, version: :TS_TST_INFO_get_version, imprint: :TS_TST_INFO_get_msg_imprint,
              policy: :TS_TST_INFO_get_policy_id, nonce: :TS_TST_INFO_get_nonce
      )

      def initialize(source) = Crypto::Timestamps::TOKEN.replace(self, Crypto::Timestamps::TOKEN.read(source))
      def serial_number = Crypto::Numbers.from_asn1(Crypto.word(:TS_TST_INFO_get_serial, __handle))
      def gen_time = Crypto::Asn1.to_time(Crypto.word(:TS_TST_INFO_get_time, __handle))
      def ordering = Crypto.int(:TS_TST_INFO_get_ordering, __handle) == 1

      # In seconds.
      def accuracy
        accuracy = Crypto.pointer(:TS_TST_INFO_get_accuracy, __handle) or return
        { TS_ACCURACY_get_seconds: 1, TS_ACCURACY_get_millis: 1e3, TS_ACCURACY_get_micros: 1e6 }.sum do |part, scale|
          Crypto.pointer(part, accuracy)&.then { Crypto::Numbers.from_asn1(_1).to_i / scale } || 0
        end
      end
    end

    class Response
      Crypto.define_constants(
        self, "",
        GRANTED: 0, GRANTED_WITH_MODS: 1, REJECTION: 2, WAITING: 3, REVOCATION_WARNING: 4, REVOCATION_NOTIFICATION: 5
      )
      Crypto::Timestamps::FAILURES.each_key { |name| const_set(name, name) }

      def initialize(source) = Crypto::Timestamps::RESPONSE.replace(self, Crypto::Timestamps::RESPONSE.read(source))
      def __status(part) = Crypto.word(part, Crypto.word(:TS_RESP_get_status_info, __handle))
      def status = Crypto::Numbers.from_asn1(__status(:TS_STATUS_INFO_get0_status))
      def status_text = Crypto.items(__status(:TS_STATUS_INFO_get0_text)).map { Crypto::Asn1.bytes(_1) }
      def token = Crypto::PKCS7.wrap(Crypto.word(:TS_RESP_get_token, __handle))
      def token_info = Crypto::Timestamps::TOKEN.wrap(Crypto.word(:TS_RESP_get_tst_info, __handle))

      def failure_info
        bits = __status(:TS_STATUS_INFO_get0_failure_info).nonzero? or return
        name, = Crypto::Timestamps::FAILURES.find { |_, bit| Crypto.int(:ASN1_BIT_STRING_get_bit, bits, bit) == 1 }
        name or raise TimestampError, "Unrecognized failure info."
      end

      def tsa_certificate
        signer = token&.signers&.first or return
        token.certificates&.find { _1.issuer == signer.issuer && _1.serial == signer.serial }
      end

      def verify(request, store, intermediates = nil)
        trusted = Crypto::Verification.store(store).__loaded_handle
        context = Crypto.create(TimestampError, :TS_VERIFY_CTX_free, :TS_REQ_to_TS_VERIFY_CTX,
                                Crypto::Timestamps::REQUEST.handle(request), nil)
        Crypto::CERTIFICATE.stacked([*intermediates, *token&.certificates]) do |links|
          Crypto.word(:TS_VERIFY_CTX_set_certs, context, Crypto.word(:X509_chain_up_ref, links))
        end
        Crypto.int(:X509_STORE_up_ref, trusted)
        Crypto.word(:TS_VERIFY_CTX_set_store, context, trusted)
        Crypto.int(:TS_VERIFY_CTX_add_flags, context, Crypto::Timestamps::VERIFY_SIGNATURE)
        status = Crypto.using(Crypto::Timestamps::RESPONSE.copy(__handle)) do |copy|
          Crypto::Verification.run(:TS_RESP_verify_response, store) { [context, copy] }
        end
        status == 1 ? tap { Crypto.clear_errors } : raise(Crypto.failure(TimestampError))
      end
    end

    class Factory
      attr_accessor :additional_certs, :allowed_digests, :default_policy_id, :gen_time, :serial_number

      def create_timestamp(key, certificate, request)
        der = Crypto.expect(request, Request, "OpenSSL/Timestamp/Request").to_der
        signer = [Crypto::CERTIFICATE.handle(certificate), Crypto::Keys.private_handle(key)]
        raise TimestampError, "@serial_number must be set." if @serial_number.nil?
        raise TimestampError, "@gen_time must be set." if @gen_time.nil?

        context = __context(*signer, request.policy_id)
        serial, seconds = Crypto::Numbers.to_asn1(@serial_number), Crypto::Asn1.seconds(@gen_time)
        address = Crypto.reading(der) { |bio| __respond(context, bio, serial, seconds) }
        raise Crypto.failure(TimestampError) if address == 0

        Crypto.clear_errors
        Crypto::Timestamps::RESPONSE.own(Crypto.adopt(:TS_RESP_free, address))
      end

      def __respond(context, request, serial, seconds)
        Crypto.int(:TS_RESP_CTX_set_serial_cb, context, Crypto.callback(:serial), nil)
        Crypto.int(:TS_RESP_CTX_set_time_cb, context, Crypto.callback(:time), nil)
        Crypto.handled_word(:TS_RESP_create_response, context, request) do |number, _, _, whole, fraction|
          next Crypto.word(:ASN1_INTEGER_dup, serial) if Crypto::CALLBACKS[number] == :serial

          Crypto.store(whole, seconds)
          Crypto.store(fraction, 0)
          1
        end
      end

      def __context(certificate, key, requested_policy)
        policy = requested_policy || @default_policy_id
        raise TimestampError, "No policy id in the request and no default policy set" unless policy

        context = Crypto.create(TimestampError, :TS_RESP_CTX_free, :TS_RESP_CTX_new)
        Crypto::Timestamps.check(:TS_RESP_CTX_set_signer_cert, context, certificate)
        Crypto::Timestamps.check(:TS_RESP_CTX_set_signer_key, context, key)
        Crypto::Timestamps.check(:TS_RESP_CTX_set_def_policy, context, Crypto::Asn1.object(policy))
        Crypto::CERTIFICATE.stacked([*@additional_certs]) do |links|
          Crypto::Timestamps.check(:TS_RESP_CTX_set_certs, context, links)
        end
        digests = Primitive.array?(@allowed_digests) ? @allowed_digests : []
        digests.each { Crypto::Timestamps.check(:TS_RESP_CTX_add_md, context, Crypto::Digests.find(_1)) }
        context
      end
    end
  end
end
