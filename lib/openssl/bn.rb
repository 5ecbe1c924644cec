# autoload: Internal::Library_openssl

module OpenSSL
  class BNError < OpenSSLError; end

  class BN; end
end

module Internal
  module Crypto
    BIGNUM = Type.new(OpenSSL::BN, "BN", OpenSSL::BNError, new: :BN_new, free: :BN_clear_free, copy: :BN_dup)

    # Converts between Integers and BIGNUMs.
    module Numbers
      # Scratch space, which no call holds on to.
      def self.context = @context ||= Crypto.create(OpenSSL::BNError, :BN_CTX_free, :BN_CTX_new)
      def self.number?(value) = Primitive.integer?(value) || Primitive.kind_of?(value, OpenSSL::BN)

      def self.handle(value)
        raise TypeError, "Cannot convert into OpenSSL::BN" unless number?(value)

        Primitive.integer?(value) ? from_text(:BN_hex2bn, value.to_s(16)) : value.__handle
      end

      def self.from_text(function, text)
        Crypto.check(OpenSSL::BNError, function, result = Crypto.cell, Crypto.c_string(text))
        Crypto.adopt(:BN_clear_free, Crypto.load(result))
      end

      def self.to_text(function, handle)
        address = Crypto.pointer(function, handle) or raise Crypto.failure(OpenSSL::BNError, function)
        Crypto.take_text(address)
      end

      # The BN that a function leaves in its first argument.
      def self.compute(function, *arguments)
        result = BIGNUM.create(:BN_new)
        Crypto.check(OpenSSL::BNError, function, result, *arguments)
        BIGNUM.own(result)
      end

      def self.from_asn1(integer) = BIGNUM.own(BIGNUM.create(:ASN1_INTEGER_to_BN, integer, nil))

      def self.to_asn1(value)
        Crypto.create(OpenSSL::BNError, :ASN1_INTEGER_free, :BN_to_ASN1_INTEGER, handle(value), nil)
      end
    end
  end
end

module OpenSSL
  class BN
    CONSTTIME = 4

    def self.rand(bits, fill = 0, odd = false)
      Crypto::Numbers.compute(:BN_rand, Convert.to_c_int(bits), Convert.to_c_int(fill), odd == true)
    end

    def self.rand_range(limit) = Crypto::Numbers.compute(:BN_rand_range, Crypto::Numbers.handle(limit))

    def self.generate_prime(bits, safe = true, add = nil, remainder = nil)
      condition = add.nil? ? [nil, nil] : [add, remainder].map { |value| value && Crypto::Numbers.handle(value) }
      Crypto::Numbers.compute(:BN_generate_prime_ex, Convert.to_c_int(bits), safe != false, *condition, nil)
    end

    class << self
      alias pseudo_rand rand
      alias pseudo_rand_range rand_range
    end

    def initialize(value, base = 10)
      base = Convert.to_c_int(base)
      raise ArgumentError, "invalid value" if value.nil?

      Crypto::Numbers.number?(value) ? copy(value) : Crypto::BIGNUM.replace(self, __parse(value, base))
    end

    def __parse(text, base)
      case base
      when 0 then Crypto::BIGNUM.create(:BN_mpi2bn, *Crypto.with_length(text), nil)
      when 2 then Crypto::BIGNUM.create(:BN_bin2bn, *Crypto.with_length(text), nil)
      when 10 then Crypto::Numbers.from_text(:BN_dec2bn, text)
      when 16 then Crypto::Numbers.from_text(:BN_hex2bn, text)
      else raise ArgumentError, "invalid radix: #{base}"
      end
    end

    def copy(other) = Crypto::BIGNUM.replace(self, Crypto::BIGNUM.copy(Crypto::Numbers.handle(other)))

    def to_s(base = 10)
      case (base = Convert.to_c_int(base))
      when 0 then Crypto.room(Crypto.int(:BN_bn2mpi, __handle, nil)).tap { Crypto.int(:BN_bn2mpi, __handle, _1) }
      when 2 then Crypto.room(num_bytes).tap { Crypto.int(:BN_bn2bin, __handle, _1) }
      when 10 then Crypto::Numbers.to_text(:BN_bn2dec, __handle)
      when 16 then Crypto::Numbers.to_text(:BN_bn2hex, __handle)
      else raise ArgumentError, "invalid radix: #{base}"
      end
    end

    def to_i = Crypto::Numbers.to_text(:BN_bn2hex, __handle).to_i(16)
    alias to_int to_i

    def to_bn = self
    def hash = to_i.hash
    def num_bits = Crypto.int(:BN_num_bits, __handle)
    def num_bytes = (num_bits + 7) / 8
    def zero? = Crypto.int(:BN_is_zero, __handle) == 1
    def one? = Crypto.int(:BN_is_one, __handle) == 1
    def odd? = Crypto.int(:BN_is_odd, __handle) == 1
    def negative? = Crypto.int(:BN_is_negative, __handle) == 1
    def bit_set?(index) = Crypto.int(:BN_is_bit_set, __handle, Convert.to_c_int(index)) == 1
    def prime?(_checks = nil) = Crypto.ask(BNError, :BN_check_prime, __handle, Crypto::Numbers.context, nil)
    def prime_fasttest?(_checks = nil, _trial_division = nil) = prime?
    def get_flags(flags) = Crypto.int(:BN_get_flags, __handle, Convert.to_c_int(flags))

    # The other flags say who owns the memory, and setting them would corrupt it.
    def set_flags(flags)
      Primitive.check_frozen(self)
      raise ArgumentError, "only CONSTTIME can be set" if Convert.to_c_int(flags) & ~CONSTTIME != 0

      Crypto.int(:BN_set_flags, __handle, Convert.to_c_int(flags))
      nil
    end

    def coerce(other)
      case other
      when String then [other, to_s]
      when Integer then [other, to_i]
      else raise TypeError, "Don't know how to coerce"
      end
    end

    def cmp(other) = Crypto.int(:BN_cmp, __handle, Crypto::Numbers.handle(other))
    alias <=> cmp

    def ==(other) = Crypto::Numbers.number?(other) && cmp(other) == 0
    alias === ==

    def ucmp(other) = Crypto.int(:BN_ucmp, __handle, Crypto::Numbers.handle(other))
    def eql?(other) = Primitive.kind_of?(other, BN) && cmp(other) == 0

    def __compute(function, *operands)
      handles = operands.map { |operand| Crypto::Numbers.handle(operand) }
      Crypto::Numbers.compute(function, __handle, *handles, Crypto::Numbers.context)
    end

    # For the functions that return a pointer.
    def __solve(function, modulus)
      modulus = Crypto::Numbers.handle(modulus)
      Crypto::BIGNUM.own(Crypto::BIGNUM.create(function, nil, __handle, modulus, Crypto::Numbers.context))
    end

    def __with_sign(is_negative)
      Crypto::BIGNUM.wrap(__handle).tap { |result| Crypto.int(:BN_set_negative, result.__handle, is_negative) }
    end

    def +@ = __with_sign(negative?)
    def -@ = __with_sign(!negative?)
    def abs = __with_sign(false)
    def +(other) = __compute(:BN_add, other)
    def -(other) = __compute(:BN_sub, other)
    def *(other) = __compute(:BN_mul, other)
    def %(other) = (self / other)[1]
    def **(other) = __compute(:BN_exp, other)
    def <<(bits) = Crypto::Numbers.compute(:BN_lshift, __handle, Convert.to_c_int(bits))
    def >>(bits) = Crypto::Numbers.compute(:BN_rshift, __handle, Convert.to_c_int(bits))
    def sqr = __compute(:BN_sqr)
    def gcd(other) = __compute(:BN_gcd, other)
    def mod_add(other, modulus) = __compute(:BN_mod_add, other, modulus)
    def mod_sub(other, modulus) = __compute(:BN_mod_sub, other, modulus)
    def mod_mul(other, modulus) = __compute(:BN_mod_mul, other, modulus)
    def mod_exp(other, modulus) = __compute(:BN_mod_exp, other, modulus)
    def mod_sqr(modulus) = __compute(:BN_mod_sqr, modulus)
    def mod_sqrt(modulus) = __solve(:BN_mod_sqrt, modulus)
    def mod_inverse(modulus) = __solve(:BN_mod_inverse, modulus)

    def /(other)
      divisor, remainder = Crypto::Numbers.handle(other), BN.allocate
      [Crypto::Numbers.compute(:BN_div, remainder.__handle, __handle, divisor, Crypto::Numbers.context), remainder]
    end

    def __change(function, *arguments, bits)
      Primitive.check_frozen(self)
      __call(function, *arguments, Convert.to_c_int(bits))
      self
    end

    def set_bit!(index) = __change(:BN_set_bit, index)
    def clear_bit!(index) = __change(:BN_clear_bit, index)
    def mask_bits!(bits) = __change(:BN_mask_bits, bits)
    def lshift!(bits) = __change(:BN_lshift, __handle, bits)
    def rshift!(bits) = __change(:BN_rshift, __handle, bits)
  end
end
