# autoload: Internal::Library_openssl

module OpenSSL
  module X509
    class Name
      include Comparable

      COMPAT = 0
      RFC2253 = 0x1110317
      ONELINE = 0x82031f
      MULTILINE = 0x2a40006

      DEFAULT_OBJECT_TYPE = ASN1::UTF8STRING
      OBJECT_TYPE_TEMPLATE = Hash.new(DEFAULT_OBJECT_TYPE).update(
        %w[C countryName serialNumber dnQualifier].to_h { |name| [name, ASN1::PRINTABLESTRING] },
        %w[DC domainComponent emailAddress].to_h { |name| [name, ASN1::IA5STRING] }
      ).freeze

      ESCAPE_NON_ASCII = 4
      private_constant :ESCAPE_NON_ASCII

      def initialize(source = undefined, template = nil)
        return if Primitive.undefined?(source)

        entries = Convert.try_ary(source) or return Crypto::NAME.replace(self, Crypto::NAME.read(source))
        entries.each do |entry|
          oid, value, type = Crypto.expect(entry, Array)
          oid = Convert.to_str(oid)
          add_entry(oid, value, type || (template || OBJECT_TYPE_TEMPLATE)[oid] || DEFAULT_OBJECT_TYPE)
        end
      end

      def add_entry(oid, value, type = nil, loc: nil, set: nil)
        type = Convert.to_c_int(type || OBJECT_TYPE_TEMPLATE[Convert.to_str(oid)])
        place = [Convert.to_c_int(loc || -1), Convert.to_c_int(set || 0)]
        tap { __call(:X509_NAME_add_entry_by_txt, Crypto.c_string(oid), type, *Crypto.with_length(value), *place) }
      end

      def to_s(format = nil)
        return __print(Convert.to_long(format)) unless format.nil?

        address = Crypto.pointer(:X509_NAME_oneline, __handle, nil, 0) or raise Crypto.failure(NameError)
        Crypto.take_text(address)
      end

      def __print(flags)
        Crypto.printed do |bio|
          status = Crypto.int(:X509_NAME_print_ex, bio, __handle, 0, flags)
          raise Crypto.failure(NameError, "X509_NAME_print_ex") if status < 0 || (flags == COMPAT && status == 0)
        end
      end

      def to_utf8 = __print(RFC2253 & ~ESCAPE_NON_ASCII).force_encoding(Encoding::UTF_8)
      def inspect = "#<#{self.class} #{to_utf8}>"

      def to_a
        Array.new(Crypto.int(:X509_NAME_entry_count, __handle)) do |index|
          entry = Crypto.word(:X509_NAME_get_entry, __handle, index)
          value = Crypto.word(:X509_NAME_ENTRY_get_data, entry)
          [Crypto::Asn1.name(Crypto.word(:X509_NAME_ENTRY_get_object, entry)), Crypto::Asn1.bytes(value),
           Crypto.int(:ASN1_STRING_type, value)]
        end
      end

      def cmp(other)
        return unless Name === other

        order = Crypto.int(:X509_NAME_cmp, __handle, other.__handle)
        order < -1 ? raise(Crypto.failure(NameError)) : order <=> 0
      end
      alias <=> cmp

      def eql?(other) = cmp(other) == 0
      def hash = Crypto.word(:X509_NAME_hash_ex, __handle, nil, nil, nil)
      def hash_old = Crypto.word(:X509_NAME_hash_old, __handle)
    end
  end
end
