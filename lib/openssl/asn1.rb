# autoload: Internal::Library_openssl

module Internal
  module Crypto
    # Converts libcrypto's ASN.1 values, and knows the universal types.
    module Asn1
      TAG_NAMES = [
        *%w[EOC BOOLEAN INTEGER BIT_STRING OCTET_STRING NULL OBJECT OBJECT_DESCRIPTOR EXTERNAL REAL ENUMERATED],
        *%w[EMBEDDED_PDV UTF8STRING RELATIVE_OID], nil, nil,
        *%w[SEQUENCE SET NUMERICSTRING PRINTABLESTRING T61STRING VIDEOTEXSTRING IA5STRING UTCTIME GENERALIZEDTIME],
        *%w[GRAPHICSTRING ISO64STRING GENERALSTRING UNIVERSALSTRING CHARACTER_STRING BMPSTRING]
      ].freeze
      TAG_CLASSES = %i[UNIVERSAL APPLICATION CONTEXT_SPECIFIC PRIVATE].freeze

      # The class for each tag that has one.
      CLASSES = {}

      def self.error = OpenSSL::ASN1::ASN1Error
      def self.default_tag(object) = CLASSES.find { |_, klass| Primitive.kind_of?(object, klass) }&.first

      def self.bytes(string)
        Crypto.bytes(Crypto.word(:ASN1_STRING_get0_data, string), Crypto.int(:ASN1_STRING_length, string))
      end

      def self.object(name, error = self.error)
        Crypto.create(error, :ASN1_OBJECT_free, :OBJ_txt2obj, Crypto.c_string(name), 0)
      end

      # The short name if there is one, and else the dotted numbers.
      def self.name(object, function = :OBJ_nid2sn)
        id = Crypto.int(:OBJ_obj2nid, object)
        id == 0 ? dotted(object) : Crypto.text(function, id)
      end

      def self.long_name(object) = name(object, :OBJ_nid2ln)

      def self.dotted(object)
        room = Crypto.room([Crypto.int(:OBJ_obj2txt, nil, 0, object, 1), 0].max + 1)
        Crypto.int(:OBJ_obj2txt, room, room.bytesize, object, 1)
        room.chop
      end

      # Of an X509_ALGOR.
      def self.algorithm(address) = long_name(Crypto.load(address))
      def self.seconds(time) = Convert.to_long(Primitive.kind_of?(time, Time) ? time.to_i : Kernel.Integer(time))
      def self.from_time(time) = Crypto.create(error, :ASN1_TIME_free, :ASN1_TIME_set, nil, seconds(time))

      def self.to_time(address)
        return if address == 0

        fields = Crypto.room(64)
        Crypto.check(error, :ASN1_TIME_to_tm, address, fields)
        second, minute, hour, day, month, year = fields.unpack("i6")
        Time.utc(year + 1900, month + 1, day, hour, minute, second)
      end

      def self.tag(object, value, tag, tag_class)
        raise error, "invalid tag class" unless Primitive.symbol?(tag_class)

        Primitive.check_frozen(object)
        Primitive.ivar_set(object, :@tag, tag)
        Primitive.ivar_set(object, :@value, value)
        Primitive.ivar_set(object, :@tag_class, tag_class)
        Primitive.ivar_set(object, :@indefinite_length, false)
      end

      # What the constructors of primitive and constructed values share.
      def self.tag_universal(object, value, tag, tagging, tag_class)
        raise error, "must specify tag number" if tag.nil?
        raise error, "invalid tagging method" unless tagging.nil? || Primitive.symbol?(tagging)

        tag(object, value, tag, tag_class || (tagging ? :CONTEXT_SPECIFIC : :UNIVERSAL))
        object.tagging = tagging
      end
    end
  end
end

module OpenSSL
  module ASN1
    class ASN1Error < OpenSSLError; end

    UNIVERSAL_TAG_NAME = Crypto::Asn1::TAG_NAMES
    UNIVERSAL_TAG_NAME.each_with_index { |name, tag| const_set(name, tag) if name }

    class ASN1Data
      attr_accessor :value, :tag, :tag_class, :indefinite_length
      alias infinite_length indefinite_length
      alias infinite_length= indefinite_length=

      def initialize(value, tag, tag_class)
        Crypto::Asn1.tag(self, value, tag, tag_class)
      end

      def to_der = Crypto::BerWriter.untyped(self)
    end

    class Primitive < ASN1Data
      attr_accessor :tagging
      undef_method :indefinite_length=, :infinite_length=

      def initialize(value, tag = Crypto::Asn1.default_tag(self) || -1, tagging = nil, tag_class = nil)
        Crypto::Asn1.tag_universal(self, value, tag, tagging, tag_class)
        @unused_bits = 0 if BitString === self
      end

      def to_der = Crypto::BerWriter.primitive(self)
    end

    class Constructive < ASN1Data
      include Enumerable

      attr_accessor :tagging

      def initialize(value, tag = Crypto::Asn1.default_tag(self) || -1, tagging = nil, tag_class = nil)
        Crypto::Asn1.tag_universal(self, value, tag, tagging, tag_class)
      end

      def to_der = Crypto::BerWriter.constructed(self)
      def each(&) = block_given? ? tap { @value.each(&) } : to_enum(:each)
    end

    class EndOfContent < ASN1Data
      def initialize = super(+"", EOC, :UNIVERSAL)
      def to_der = "\0\0".b
    end

    {
      EndOfContent: EOC, Boolean: BOOLEAN, Integer: INTEGER, BitString: BIT_STRING, OctetString: OCTET_STRING,
      Null: NULL, ObjectId: OBJECT, Enumerated: ENUMERATED, UTF8String: UTF8STRING, Sequence: SEQUENCE, Set: SET,
      NumericString: NUMERICSTRING, PrintableString: PRINTABLESTRING, T61String: T61STRING,
      VideotexString: VIDEOTEXSTRING, IA5String: IA5STRING, UTCTime: UTCTIME, GeneralizedTime: GENERALIZEDTIME,
      GraphicString: GRAPHICSTRING, ISO64String: ISO64STRING, GeneralString: GENERALSTRING,
      UniversalString: UNIVERSALSTRING, BMPString: BMPSTRING
    }.each do |name, tag|
      parent = const_get(tag == SEQUENCE || tag == SET ? :Constructive : :Primitive)
      klass = Crypto::Asn1::CLASSES[tag] = tag == EOC ? EndOfContent : const_set(name, Class.new(parent))
      define_method(name) { |*arguments| klass.new(*arguments) }
      module_function name
    end

    class BitString
      attr_accessor :unused_bits
    end

    class ObjectId
      def self.register(oid, short_name, long_name)
        Crypto.check(ASN1Error, :OBJ_create, *[oid, short_name, long_name].map { Crypto.c_string(_1) }) > 0
      end

      def __name(function)
        id = Crypto.int(:OBJ_txt2nid, Crypto.c_string(@value))
        Crypto.clear_errors
        Crypto.text(function, id) unless id == 0
      end

      def sn = __name(:OBJ_nid2sn)
      def ln = __name(:OBJ_nid2ln)
      alias short_name sn
      alias long_name ln

      def oid = Crypto::Asn1.dotted(Crypto::Asn1.object(@value))
      def ==(other) = ObjectId === other && oid == other.oid
    end

    module_function

    def decode(der) = Crypto::BerReader.new(der, nil).only_value
    def decode_all(der) = Crypto::BerReader.new(der, nil).all_values

    def traverse(der, &visitor)
      Crypto::BerReader.new(der, visitor || raise(Errors.no_block)).only_value
      nil
    end
  end
end
