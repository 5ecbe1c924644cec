# autoload: Internal::Library_openssl

module Internal
  module Crypto
    # Encodes OpenSSL::ASN1's objects.
    module BerWriter
      ASN1 = OpenSSL::ASN1

      def self.invalid(message) = raise(ASN1::ASN1Error, message)

      def self.untyped(object)
        return constructed(object) if Primitive.array?(object.value)

        invalid("indefinite length form cannot be used with the primitive encoding") if object.indefinite_length
        tagged(object, Convert.to_str(object.value).b, false)
      end

      def self.primitive(object) = tagged(object, content(object, Asn1.default_tag(object)), false)

      def self.constructed(object)
        items = Convert.convert(object.value, Array, :to_a)
        if object.indefinite_length
          items = items[...-1] if ASN1::EndOfContent === items.last
          invalid("indefinite length value cannot contain EOC") if items.any?(ASN1::EndOfContent)
        end
        tagged(object, items.each_with_object("".b) { |item, body| body << Crypto.encoded(item).b }, true)
      end

      def self.tagged(object, body, is_constructed)
        tag = Convert.to_c_int(object.tag.nil? ? invalid("tag number not specified") : object.tag)
        tag_class = Asn1::TAG_CLASSES.index(object.tag_class || :UNIVERSAL) or
          invalid("invalid tag class: #{object.tag_class}")
        is_indefinite = is_constructed && object.indefinite_length
        if Primitive.ivar_get(object, :@tagging) == :EXPLICIT
          inner = Asn1.default_tag(object) or invalid("explicit tagging of unknown tag")
          body, is_constructed = element(inner, 0, body, is_constructed, is_indefinite), true
        end
        element(tag, tag_class, body, is_constructed, is_indefinite)
      end

      def self.element(tag, tag_class, body, is_constructed, is_indefinite)
        invalid("tag number not specified") if tag < 0
        first = (tag_class << 6) | (is_constructed ? 32 : 0)
        header = tag < 31 ? [first | tag].pack("C") : [first | 31, tag].pack("Cw")
        is_indefinite ? header << 128 << body << 0 << 0 : header << length(body.bytesize) << body
      end

      def self.length(size)
        digits = size.digits(256).reverse
        (size < 128 ? digits : [128 + digits.size, *digits]).pack("C*")
      end

      def self.content(object, tag)
        value = object.value
        case tag
        when ASN1::BOOLEAN then [boolean(value)].pack("C")
        when ASN1::NULL then value.nil? ? "".b : invalid("nil expected")
        when ASN1::INTEGER, ASN1::ENUMERATED then integer(value)
        when ASN1::BIT_STRING then bit_string(Convert.to_str(value).b, Convert.to_c_int(object.unused_bits || 0))
        when ASN1::OBJECT then object_id_content(Asn1.object(value))
        when ASN1::UTCTIME then time(value, 1950..2049, "%y%m%d%H%M%SZ")
        when ASN1::GENERALIZEDTIME then time(value, 0..9999, "%Y%m%d%H%M%SZ")
        else Convert.to_str(value).b
        end
      end

      def self.boolean(value)
        raise TypeError, "Can't convert nil into Boolean" if value.nil?

        value ? 255 : 0
      end

      def self.integer(value)
        raise TypeError, "Cannot convert into OpenSSL::BN" unless Numbers.number?(value)

        number = value.to_i
        size = (number.bit_length / 8) + 1
        [(number & ((1 << (8 * size)) - 1)).to_s(16).rjust(2 * size, "0")].pack("H*")
      end

      def self.bit_string(bytes, unused)
        invalid("unused_bits for a bitstring value must be in the range 0 to 7") unless unused.between?(0, 7)
        [unused].pack("C") << clear_unused(bytes, unused)
      end

      def self.clear_unused(bytes, unused)
        bytes.setbyte(-1, bytes.getbyte(-1) >> unused << unused) unless bytes.empty?
        bytes
      end

      def self.object_id_content(object)
        Crypto.using(object) { Crypto.bytes(Crypto.word(:OBJ_get0_data, object), Crypto.word(:OBJ_length, object)) }
      end

      def self.time(value, years, pattern)
        moment = Time.at(Asn1.seconds(value)).utc
        years.cover?(moment.year) ? moment.strftime(pattern).b : invalid("illegal time value")
      end
    end
  end
end
