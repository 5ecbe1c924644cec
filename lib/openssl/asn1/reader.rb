# autoload: Internal::Library_openssl

module Internal
  module Crypto
    # Decodes BER, of which DER is a subset, into OpenSSL::ASN1's objects.
    class BerReader
      ASN1 = OpenSSL::ASN1
      DEEPEST = 200

      # `visitor` is told of each header.
      def initialize(source, visitor)
        @bytes = Crypto.encoded(source).b
        @visitor = visitor
        @offset = 0
      end

      def only_value
        result = value(@bytes.bytesize, 0)
        return result if @offset == @bytes.bytesize

        invalid("Type mismatch. Total bytes read: #{@offset} Bytes available: #{@bytes.bytesize} Offset: #{@offset}")
      end

      def all_values
        results = []
        results << value(@bytes.bytesize, 0) while @offset < @bytes.bytesize
        results
      end

      private

      def invalid(message) = raise(ASN1::ASN1Error, message)
      def byte(limit) = @offset < limit ? @bytes.getbyte((@offset += 1) - 1) : invalid("header too long")

      def value(limit, depth)
        invalid("nesting depth #{depth} exceeds limit") if depth > DEEPEST
        start = @offset
        first = byte(limit)
        tag, tag_class = first & 31 == 31 ? long_tag(limit) : first & 31, Asn1::TAG_CLASSES[first >> 6]
        size, is_constructed = length(limit), first & 32 != 0
        invalid("too long") if size && @offset + size > limit
        @visitor&.call([depth, start, @offset - start, size || 0, is_constructed, tag_class, tag])
        return constructed(tag, tag_class, size, limit, depth + 1) if is_constructed

        invalid("indefinite length for primitive value") unless size
        content = @bytes.byteslice(@offset, size)
        @offset += size
        primitive(tag, tag_class, content, start)
      end

      def long_tag(limit)
        tag = 0
        while true
          digit = byte(limit)
          tag = (tag << 7) | (digit & 127)
          invalid("header too long") if tag >= 1 << 31
          return tag if digit < 128
        end
      end

      # nil if it is indefinite.
      def length(limit)
        first = byte(limit)
        return first if first < 128

        (first - 128).times.inject(0) { |size, _| (size << 8) | byte(limit) } if first > 128
      end

      def constructed(tag, tag_class, size, limit, depth)
        items = size ? items_until(@offset + size, depth) : items_until_marker(limit, depth)
        result =
          if tag_class != :UNIVERSAL then ASN1::ASN1Data.new(items, tag, tag_class)
          elsif tag == ASN1::SEQUENCE || tag == ASN1::SET then Asn1::CLASSES[tag].new(items)
          else ASN1::Constructive.new(items, tag, nil, tag_class)
          end
        result.indefinite_length = size.nil?
        result
      end

      def items_until(limit, depth)
        items = []
        items << value(limit, depth) while @offset < limit
        items
      end

      def items_until_marker(limit, depth)
        items = []
        while @offset < limit
          item = value(limit, depth)
          return items if ASN1::EndOfContent === item

          items << item
        end
        invalid("EOC missing in indefinite length value")
      end

      def primitive(tag, tag_class, content, start)
        klass = Asn1::CLASSES[tag] if tag_class == :UNIVERSAL
        return ASN1::ASN1Data.new(content, tag, tag_class) unless klass
        return content.empty? ? klass.new : invalid("EOC not properly encoded") if tag == ASN1::EOC
        return bit_string(content) if tag == ASN1::BIT_STRING

        klass.new(interpret(tag, content, start), tag, nil, tag_class)
      end

      def interpret(tag, content, start)
        case tag
        when ASN1::BOOLEAN then content.bytesize == 1 ? content != "\0" : invalid("invalid length for boolean")
        when ASN1::NULL then invalid("null is wrong length") unless content.empty?
        when ASN1::INTEGER, ASN1::ENUMERATED then integer(content)
        when ASN1::OBJECT then parse(:ASN1_OBJECT_free, :d2i_ASN1_OBJECT, start) { Asn1.name(_1) }
        when ASN1::UTCTIME, ASN1::GENERALIZEDTIME
          parse(:ASN1_TIME_free, :d2i_ASN1_TIME, start) { Asn1.to_time(_1) }
        else content
        end
      end

      def parse(destructor, function, start, &)
        Crypto.using(Crypto.parse(Asn1.error, destructor, function, @bytes.byteslice(start...@offset)), &)
      end

      def integer(content)
        invalid("illegal zero content") if content.empty?
        number = content.unpack1("H*").to_i(16)
        number -= 1 << (8 * content.bytesize) if content.getbyte(0) >= 128
        invalid("illegal padding") if content.bytesize > (number.bit_length / 8) + 1
        OpenSSL::BN.new(number)
      end

      def bit_string(content)
        unused = content.getbyte(0) or invalid("string too short")
        invalid("invalid bit string bits left") if unused > 7
        ASN1::BitString.new(BerWriter.clear_unused(content.byteslice(1..), unused)).tap { _1.unused_bits = unused }
      end
    end
  end
end
