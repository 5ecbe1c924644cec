# autoload: Internal::Library_openssl

module Internal
  # Calls into libssl, through which libcrypto's functions are found too. Failures become exceptions of class `error`.
  module Crypto
    LIBRARY = SharedLibrary.ssl
    LARGEST_DIGEST = 64

    def self.int(...) = LIBRARY.int(...)
    def self.word(...) = LIBRARY.word(...)
    def self.c_string(text) = text.nil? ? nil : SharedLibrary.c_string(Posix.c_string(text))
    def self.text(name, *arguments) = SharedLibrary.text(word(name, *arguments), Encodings::US_ASCII)

    def self.check(error, name, *arguments)
      result = int(name, *arguments)
      result > 0 ? result : raise(failure(error, name))
    end

    def self.create(error, destructor, name, *arguments)
      LIBRARY.create(destructor, name, *arguments) || raise(failure(error, name))
    end

    def self.try_create(...)
      LIBRARY.create(...)
    ensure
      int(:ERR_clear_error)
    end

    # The addresses in a STACK_OF.
    def self.items(stack) = Array.new(int(:OPENSSL_sk_num, stack)) { |index| word(:OPENSSL_sk_value, stack, index) }

    # The reason for the last failure, or nil. The library's queue is left empty.
    def self.reason
      code = word(:ERR_peek_last_error)
      int(:ERR_clear_error)
      text(:ERR_reason_error_string, code) unless code == 0
    end

    def self.failure(error, context) = error.new([context, reason].compact.join(": "))

    def self.buffer(size) = Primitive.resource_allocate(size + 1, 0, 0)
    def self.bytes(base, size) = Primitive.memory_string(base, size, Encodings::BINARY)

    # Yields room for `capacity` bytes, and a cell that holds that number and takes the count that was written.
    def self.output(capacity)
      room = buffer(capacity)
      count = buffer(8)
      Primitive.memory_store(count, 0, 8, capacity)
      yield room, count
      bytes(room, Primitive.memory_load(count, 0, 4))
    end

    # A BIO that holds a copy of the bytes.
    def self.source(bytes = "")
      bio = LIBRARY.create(:BIO_free, :BIO_new, word(:BIO_s_mem))
      int(:BIO_write, bio, bytes, bytes.bytesize)
      int(:BIO_ctrl, bio, SET_EOF_RESULT, 0, nil)
      bio
    end

    SET_EOF_RESULT = 130
    PENDING = 10

    # What the block writes to the BIO that it is given.
    def self.printed
      yield bio = source
      size = word(:BIO_ctrl, bio, PENDING, 0, nil)
      room = buffer(size)
      int(:BIO_read, bio, room, size)
      bytes(room, size)
    end

    # By an `i2d_` function.
    def self.der(error, name, object)
      size = check(error, name, object, nil)
      room = buffer(size)
      cursor = buffer(8)
      Primitive.memory_store(cursor, 0, 8, room)
      int(name, object, cursor)
      bytes(room, size)
    end

    def self.data(value)
      return value.to_der if Convert.responds?(value, :to_der)

      Convert.to_str(Primitive.kind_of?(value, IO) ? value.read : value)
    end

    # What the library knows a Ruby object by. The check keeps a wrong pointer from reaching it.
    def self.handle(object, klass)
      raise Errors.wrong_type(object, Convert.module_name(klass)) unless Primitive.kind_of?(object, klass)

      object.__handle or raise "#{Convert.module_name(klass)} wasn't initialized!"
    end

    def self.asn1_string(string) = bytes(word(:ASN1_STRING_get0_data, string), int(:ASN1_STRING_length, string))

    def self.object_name(object)
      id = int(:OBJ_obj2nid, object)
      return text(:OBJ_nid2sn, id) unless id == 0

      room = buffer(256)
      bytes(room, int(:OBJ_obj2txt, room, 256, object, 1).clamp(0, 255))
    end

    # The EVP_MD for a name or an OpenSSL::Digest; nil for nil.
    def self.digest(value)
      return if value.nil?

      name = Primitive.kind_of?(value, OpenSSL::Digest) ? value.name : Convert.to_str(value)
      word(:EVP_get_digestbyname, c_string(name)).nonzero? or
        raise OpenSSL::Digest::DigestError, "unsupported digest algorithm: #{name}"
    end
  end
end

module OpenSSL
  class OpenSSLError < StandardError; end

  OPENSSL_VERSION = OPENSSL_LIBRARY_VERSION = Crypto.text(:OpenSSL_version, 0).freeze
  OPENSSL_VERSION_NUMBER = Crypto.word(:OpenSSL_version_num)
  OPENSSL_FIPS = false

  def self.fips_mode = Crypto.int(:EVP_default_properties_is_fips_enabled, nil) == 1

  def self.fixed_length_secure_compare(first, second)
    first, second = Convert.to_str(first), Convert.to_str(second)
    raise ArgumentError, "inputs must be of equal length" unless first.bytesize == second.bytesize

    Crypto.int(:CRYPTO_memcmp, first, second, first.bytesize) == 0
  end

  module Random
    class RandomError < OpenSSLError; end

    def random_bytes(length)
      length = Convert.to_c_int(length)
      raise ArgumentError, "negative string size (or size too big)" if length < 0

      Crypto.output(length) { |room, _| Crypto.check(RandomError, :RAND_bytes, room, length) }
    end
    alias pseudo_bytes random_bytes
    module_function :random_bytes, :pseudo_bytes
  end

  class BNError < OpenSSLError; end

  # Only what carries a number to and from a certificate or a key.
  class BN
    def initialize(value = 0, base = 10)
      text = Convert.to_str(value) unless Primitive.integer?(value) || Primitive.kind_of?(value, BN)
      @__value = text ? (base == 2 ? text.unpack1("H*").to_i(16) : Kernel.Integer(text, base)) : value.to_i
    end

    def to_i = @__value
    alias to_int to_i

    def to_bn = self
    def num_bits = @__value.abs.bit_length
    def num_bytes = (num_bits + 7) / 8
    def hash = @__value.hash
    def eql?(other) = Primitive.kind_of?(other, BN) && @__value == other.to_i
    def <=>(other) = (@__value <=> other.to_i if Primitive.integer?(other) || Primitive.kind_of?(other, BN))
    def ==(other) = (self <=> other) == 0

    def to_s(base = 10)
      digits = @__value == 0 ? "" : @__value.abs.to_s(16).upcase.rjust(2 * num_bytes, "0")
      case base
      when 10 then @__value.to_s
      when 16 then "#{"-" if @__value < 0}#{digits.empty? ? "0" : digits}"
      when 2 then [digits].pack("H*")
      else raise ArgumentError, "invalid radix: #{base}"
      end
    end
  end

  # Only decoding. A value is an Integer, a boolean, a name, a list, or else the bytes.
  module ASN1
    class ASN1Error < OpenSSLError; end

    BOOLEAN = 1
    INTEGER = 2
    BIT_STRING = 3
    OCTET_STRING = 4
    NULL = 5
    OBJECT = 6
    UTF8STRING = 12
    SEQUENCE = 16
    SET = 17
    PRINTABLESTRING = 19
    IA5STRING = 22

    class ASN1Data
      attr_accessor :value, :tag, :tag_class

      def initialize(value, tag, tag_class)
        @value = value
        @tag = tag
        @tag_class = tag_class
      end
    end

    class Constructive < ASN1Data
      include Enumerable

      def each(&) = tap { @value.each(&) }
    end

    def self.decode(der)
      items = decode_all(der)
      items.size == 1 ? items[0] : raise(ASN1Error, "Type mismatch. Total bytes read differs from the bytes available")
    end

    def self.decode_all(der)
      der = Crypto.data(der).b
      items = []
      offset = 0
      while offset < der.bytesize
        start, stop = __extent(der, offset)
        items << __item(der.getbyte(offset), der.byteslice(start...stop), der.byteslice(offset...stop))
        offset = stop
      end
      items
    end

    def self.__extent(der, offset)
      length = der.getbyte(offset + 1) or raise ASN1Error, "header too long"
      if der.getbyte(offset) & 31 == 31 || length == 128
        raise ASN1Error, "long tags and indefinite lengths are not supported"
      end

      start = offset + 2 + (length > 128 ? length - 128 : 0)
      length = der.byteslice(offset + 2...start).unpack1("H*").to_i(16) if length > 128
      start + length <= der.bytesize ? [start, start + length] : raise(ASN1Error, "too long")
    end

    def self.__item(first, content, whole)
      tag, tag_class = first & 31, %i[UNIVERSAL APPLICATION CONTEXT_SPECIFIC PRIVATE][first >> 6]
      return Constructive.new(decode_all(content), tag, tag_class) if first & 32 != 0

      ASN1Data.new(tag_class == :UNIVERSAL ? __value(tag, content, whole) : content, tag, tag_class)
    end

    def self.__value(tag, content, whole)
      case tag
      when BOOLEAN then content != "\0"
      when NULL then nil
      when BIT_STRING then content.byteslice(1..)
      when INTEGER then BN.new(BN.new(content, 2).to_i - (content.getbyte(0).to_i >= 128 ? 256**content.bytesize : 0))
      when OBJECT then __object_name(whole)
      else content
      end
    end

    def self.__object_name(der)
      cursor = Crypto.buffer(8)
      Primitive.memory_store(cursor, 0, 8, der)
      Crypto.object_name(Crypto.create(ASN1Error, :ASN1_OBJECT_free, :d2i_ASN1_OBJECT, nil, cursor, der.bytesize))
    end
  end
end
