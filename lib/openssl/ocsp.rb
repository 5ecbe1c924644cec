# autoload: Internal::Library_openssl

module OpenSSL
  module OCSP
    class OCSPError < OpenSSLError; end

    %i[Request Response BasicResponse SingleResponse CertificateId].each { |name| const_set(name, Class.new) }

    Crypto.define_constants(
      self, "",
      NOCERTS: 1, NOINTERN: 2, NOSIGS: 4, NOCHAIN: 8, NOVERIFY: 16, NOEXPLICIT: 32, NOCASIGN: 64, NODELEGATED: 128,
      NOCHECKS: 256, TRUSTOTHER: 512, RESPID_KEY: 1024, NOTIME: 2048, V_RESPID_NAME: 0, V_RESPID_KEY: 1
    )
    Crypto.define_constants(self, "V_CERTSTATUS_", GOOD: 0, REVOKED: 1, UNKNOWN: 2)
    Crypto.define_constants(
      self, "RESPONSE_STATUS_",
      SUCCESSFUL: 0, MALFORMEDREQUEST: 1, INTERNALERROR: 2, TRYLATER: 3, SIGREQUIRED: 5, UNAUTHORIZED: 6
    )
    Crypto.define_constants(
      self, "REVOKED_STATUS_",
      NOSTATUS: -1, UNSPECIFIED: 0, KEYCOMPROMISE: 1, CACOMPROMISE: 2, AFFILIATIONCHANGED: 3, SUPERSEDED: 4,
      CESSATIONOFOPERATION: 5, CERTIFICATEHOLD: 6, REMOVEFROMCRL: 8
    )
  end
end

module Internal
  module Crypto
    module Ocsp
      def self.type(name, **) = Type.new(OpenSSL::OCSP.const_get(name), "OCSP/#{name}", OpenSSL::OCSP::OCSPError, **)

      REQUEST = type(:Request, new: :OCSP_REQUEST_new, free: :OCSP_REQUEST_free, from_der: :d2i_OCSP_REQUEST,
                               to_der: :i2d_OCSP_REQUEST)
      RESPONSE = type(:Response, new: :OCSP_RESPONSE_new, free: :OCSP_RESPONSE_free, from_der: :d2i_OCSP_RESPONSE,
                                 to_der: :i2d_OCSP_RESPONSE)
      BASIC = type(:BasicResponse, new: :OCSP_BASICRESP_new, free: :OCSP_BASICRESP_free, from_der: :d2i_OCSP_BASICRESP,
                                   to_der: :i2d_OCSP_BASICRESP)
      SINGLE = type(:SingleResponse, free: :OCSP_SINGLERESP_free, from_der: :d2i_OCSP_SINGLERESP,
                                     to_der: :i2d_OCSP_SINGLERESP)
      ID = type(:CertificateId, free: :OCSP_CERTID_free, from_der: :d2i_OCSP_CERTID, to_der: :i2d_OCSP_CERTID)

      def self.read(type, object, der) = Primitive.undefined?(der) || type.replace(object, type.read(der))
      def self.nonce(value) = value.nil? ? [nil, -1] : Crypto.with_length(value)

      # An Integer counts seconds from now.
      def self.time(value) = value && Asn1.from_time(Primitive.integer?(value) ? Time.now + value : value)

      def self.sign(function, message, certificate, key, chain, flags, digest)
        signer = [CERTIFICATE.handle(certificate), Keys.private_handle(key), Digests.optional(digest)]
        flags = Convert.to_long(flags || 0) | (chain ? 0 : OpenSSL::OCSP::NOCERTS)
        CERTIFICATE.stacked(chain || []) { |links| message.__call(function, *signer, links, flags) }
        message
      end

      # It verifies a copy, which the store's callback cannot change.
      def self.verify(function, type, message, certificates, store, flags)
        flags = Convert.to_long(flags || 0)
        Crypto.using(type.copy(message.__handle)) do |copy|
          CERTIFICATE.stacked(certificates) do |signers|
            Verification.run(function, store) { |trusted| [copy, signers, trusted, flags] } > 0
          end
        end
      rescue OpenSSL::OCSP::OCSPError
        false # it is too incomplete to encode
      ensure
        Crypto.clear_errors
      end
    end
  end
end

module OpenSSL
  module OCSP
    class Request
      def initialize(der = undefined) = Crypto::Ocsp.read(Crypto::Ocsp::REQUEST, self, der)
      def add_nonce(value = nil) = tap { __call(:OCSP_request_add1_nonce, *Crypto::Ocsp.nonce(value)) }
      def check_nonce(response) = Crypto.int(:OCSP_check_nonce, __handle, Crypto::Ocsp::BASIC.handle(response))
      def signed? = Crypto.int(:OCSP_request_is_signed, __handle) == 1

      def add_certid(id)
        copy = Crypto.pointer(:OCSP_CERTID_dup, Crypto::Ocsp::ID.handle(id))
        copy && Crypto.pointer(:OCSP_request_add0_id, __handle, copy) ? self : raise(Crypto.failure(OCSPError))
      end

      def certid
        ids = Array.new(Crypto.int(:OCSP_request_onereq_count, __handle)) do |index|
          question = Crypto.word(:OCSP_request_onereq_get0, __handle, index)
          Crypto::Ocsp::ID.wrap(Crypto.word(:OCSP_onereq_get0_id, question))
        end
        ids unless ids.empty?
      end

      def sign(certificate, key, chain = nil, flags = nil, digest = nil)
        Crypto::Ocsp.sign(:OCSP_request_sign, self, certificate, key, chain, flags, digest)
      end

      def verify(certificates, store, flags = nil)
        Crypto::Ocsp.verify(:OCSP_request_verify, Crypto::Ocsp::REQUEST, self, certificates, store, flags)
      end
    end

    class Response
      def self.create(status, basic)
        arguments = [Convert.to_c_int(status), basic && Crypto::Ocsp::BASIC.handle(basic)]
        Crypto::Ocsp::RESPONSE.own(Crypto::Ocsp::RESPONSE.create(:OCSP_response_create, *arguments))
      end

      def initialize(der = undefined) = Crypto::Ocsp.read(Crypto::Ocsp::RESPONSE, self, der)
      def status = Crypto.int(:OCSP_response_status, __handle)
      def status_string = Crypto.text(:OCSP_response_status_str, status)

      def basic
        handle = Crypto::LIBRARY.create(:OCSP_BASICRESP_free, :OCSP_response_get1_basic, __handle)
        Crypto.clear_errors
        Crypto::Ocsp::BASIC.own(handle) if handle
      end
    end

    class BasicResponse
      def initialize(der = undefined) = Crypto::Ocsp.read(Crypto::Ocsp::BASIC, self, der)
      def add_nonce(value = nil) = tap { __call(:OCSP_basic_add1_nonce, *Crypto::Ocsp.nonce(value)) }
      def copy_nonce(request) = Crypto.int(:OCSP_copy_nonce, __handle, Crypto::Ocsp::REQUEST.handle(request))
      def __response(index) = Crypto::Ocsp::SINGLE.wrap(Crypto.word(:OCSP_resp_get0, __handle, index))
      def responses = Array.new(Crypto.int(:OCSP_resp_count, __handle)) { |index| __response(index) }
      def find_response(id) = __response(Crypto.int(:OCSP_resp_find, __handle, Crypto::Ocsp::ID.handle(id), -1))
      def status = responses.map { |response| response.__summary }

      def add_status(id, status, reason, revocation_time, this_update, next_update, extensions)
        status, extensions = Convert.to_c_int(status), Crypto::EXTENSION.handles(extensions || [])
        raise ArgumentError, "invalid status: #{status}" unless status.between?(V_CERTSTATUS_GOOD, V_CERTSTATUS_UNKNOWN)

        is_revoked = status == V_CERTSTATUS_REVOKED
        revocation = is_revoked ? [Convert.to_c_int(reason), Crypto::Ocsp.time(revocation_time)] : [0, nil]
        period = [Crypto::Ocsp.time(this_update || Convert.to_int(this_update)), Crypto::Ocsp.time(next_update)]
        subject = Crypto::Ocsp::ID.handle(id)
        added = Crypto.pointer(:OCSP_basic_add1_status, __handle, subject, status, *revocation, *period)
        raise Crypto.failure(OCSPError, "OCSP_basic_add1_status") unless added

        tap { extensions.each { |extension| Crypto.check(OCSPError, :OCSP_SINGLERESP_add_ext, added, extension, -1) } }
      end

      def sign(certificate, key, chain = nil, flags = nil, digest = nil)
        Crypto::Ocsp.sign(:OCSP_basic_sign, self, certificate, key, chain, flags, digest)
      end

      def verify(certificates, store, flags = nil)
        Crypto::Ocsp.verify(:OCSP_basic_verify, Crypto::Ocsp::BASIC, self, certificates, store, flags)
      end
    end

    class SingleResponse
      def initialize(der) = Crypto::Ocsp.read(Crypto::Ocsp::SINGLE, self, der)

      def __fields
        reason, *times = Array.new(4) { Crypto.cell }
        status = Crypto.int(:OCSP_single_get0_status, __handle, reason, *times)
        raise Crypto.failure(OCSPError, "OCSP_single_get0_status") if status < 0

        %i[revoked_at this_update next_update].zip(times.map { Crypto.load(_1) }).to_h
                                              .merge(status:, reason: Crypto.load_int(reason))
      end

      def __revocation(field)
        cert_status == V_CERTSTATUS_REVOKED ? __fields[field] : raise(OCSPError, "certificate is not revoked")
      end

      def __summary
        revoked_at = Crypto::Asn1.to_time(__fields[:revoked_at])
        [certid, cert_status, __fields[:reason], revoked_at, this_update, next_update, extensions]
      end

      def certid = Crypto::Ocsp::ID.wrap(Crypto.word(:OCSP_SINGLERESP_get0_id, __handle))
      def cert_status = __fields[:status]
      def this_update = Crypto::Asn1.to_time(__fields[:this_update])
      def next_update = Crypto::Asn1.to_time(__fields[:next_update])
      def revocation_time = Crypto::Asn1.to_time(__revocation(:revoked_at))
      def revocation_reason = __revocation(:reason)

      def extensions
        Array.new(Crypto.int(:OCSP_SINGLERESP_get_ext_count, __handle)) do |index|
          Crypto::EXTENSION.wrap(Crypto.word(:OCSP_SINGLERESP_get_ext, __handle, index))
        end
      end

      def check_validity(skew = nil, oldest = nil)
        limits = [Convert.to_long(skew || 0), Convert.to_long(oldest || -1)]
        Crypto.ask(OCSPError, :OCSP_check_validity, *__fields.values_at(:this_update, :next_update), *limits)
      end
    end

    class CertificateId
      def initialize(subject, issuer = undefined, digest = nil)
        return Crypto::Ocsp.read(Crypto::Ocsp::ID, self, subject) if Primitive.undefined?(issuer)

        digest, pair = Crypto::Digests.optional(digest), Crypto::CERTIFICATE.handles([subject, issuer])
        Crypto::Ocsp::ID.replace(self, Crypto::Ocsp::ID.create(:OCSP_cert_to_id, digest, *pair))
      end

      def __field(name)
        cells = %i[name_hash algorithm key_hash serial].to_h { |field| [field, Crypto.cell] }
        Crypto.check(OCSPError, :OCSP_id_get0_info, *cells.values, __handle)
        Crypto.load(cells[name])
      end

      def cmp(other) = Crypto.int(:OCSP_id_cmp, __handle, Crypto::Ocsp::ID.handle(other)) == 0
      def cmp_issuer(other) = Crypto.int(:OCSP_id_issuer_cmp, __handle, Crypto::Ocsp::ID.handle(other)) == 0
      def serial = Crypto::Numbers.from_asn1(__field(:serial))
      def issuer_name_hash = Crypto::Asn1.bytes(__field(:name_hash)).unpack1("H*")
      def issuer_key_hash = Crypto::Asn1.bytes(__field(:key_hash)).unpack1("H*")
      def hash_algorithm = Crypto::Asn1.long_name(__field(:algorithm))
    end
  end
end
