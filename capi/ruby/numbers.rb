module Internal
  # Numbers.
  module CAPI
    def self.to_double(value) = Convert.to_double(value)

    # An Integer that fits the 64-bit C type. A negative one wraps around in an unsigned type.
    def self.to_word(value, is_unsigned, type)
      refuse_as_word(value, type)
      limit = 1 << (is_unsigned ? 64 : 63)
      if Primitive.float?(value)
        return value.to_i if value < limit && value >= -(1 << 63)

        raise RangeError, "float #{Kernel.format("%-.10g", value)} out of range of #{type.end_with?("long long") ? type : "integer"}"
      end
      integer = Convert.to_int(value)
      return integer if integer < limit && integer >= -(1 << 63)
      raise RangeError, "bignum out of range of #{type}" if is_unsigned && integer < 0 && integer > -limit

      raise RangeError, "bignum too big to convert into '#{type}'"
    end

    def self.refuse_as_word(value, type)
      if !type.end_with?("long long")
        raise TypeError, "no implicit conversion #{type == "long" ? "from nil to integer" : "of nil into Integer"}" if Primitive.nil?(value)
      elsif Convert.special?(value) || Primitive.string?(value)
        raise TypeError, "no implicit conversion from #{value.nil? ? "nil" : (Primitive.string?(value) ? "string" : "boolean")}"
      end
    end

    def self.narrow(integer, bits, type)
      return integer if integer >= -(1 << (bits - 1)) && integer < 1 << (type.start_with?("unsigned") ? bits : bits - 1)

      raise RangeError, "integer #{integer} too #{integer < 0 ? "small" : "big"} to convert to '#{type}'"
    end

    #: (VALUE) -> long
    def self.rb_num2int(value) = Convert.to_c_int(value)
    #: (VALUE) -> long
    def self.rb_fix2int(value) = Convert.to_c_int(value)
    #: (VALUE) -> unsigned long
    def self.rb_num2uint(value) = narrow(to_word(value, true, "unsigned long"), 32, "unsigned int")
    #: (VALUE) -> unsigned long
    def self.rb_fix2uint(value) = rb_num2uint(value)
    #: (VALUE) -> short
    def self.rb_num2short(value) = narrow(Convert.to_word(value), 16, "short")
    #: (VALUE) -> short
    def self.rb_fix2short(value) = rb_num2short(value)
    #: (VALUE) -> unsigned short
    def self.rb_num2ushort(value) = narrow(to_word(value, true, "unsigned long"), 16, "unsigned short")
    #: (long) -> never
    def self.rb_out_of_int(number) = Convert.to_c_int(number)

    def self.rb_num2fix(value)
      integer = Convert.to_word(value)
      Primitive.fixnum?(integer) ? integer : raise(RangeError, "integer #{integer} out of range of fixnum")
    end

    def self.parse_integer(text, base, is_strict) = is_strict ? Kernel.Integer(text, base) : Numbers.parse_integer(text, base, false)

    #: (text, bool) -> double
    def self.rb_cstr_to_dbl(text, is_strict) = rb_str_to_dbl(text, is_strict)
    #: (VALUE, bool) -> double
    def self.rb_str_to_dbl(text, is_strict) = is_strict ? Kernel.Float(Convert.to_str(text)) : Convert.to_str(text).to_f
    #: (VALUE, int) -> VALUE
    def self.rb_big2str(integer, base) = integer.to_s(base)
    #: (VALUE, int) -> VALUE
    def self.rb_fix2str(integer, base) = integer.to_s(base)
    #: (VALUE) -> double
    def self.rb_big2dbl(integer) = Numbers.to_float(integer)
    #: (double) -> VALUE
    def self.rb_dbl2big(float) = float.to_i
    #: (double, double) -> VALUE
    def self.rb_dbl_cmp(float, other) = float <=> other
    #: (VALUE) -> bool
    def self.rb_bigzero_p(integer) = integer == 0
    #: (VALUE) -> bool
    def self.rb_absint_singlebit_p(value) = (size = Convert.to_int(value).abs) != 0 && size & (size - 1) == 0
    #: (long, unsigned long) -> VALUE
    def self.rb_int_positive_pow(base, exponent) = base**exponent

    def self.rb_big_norm(integer) = integer
    def self.rb_big_cmp(integer, other) = integer <=> other
    def self.rb_big_eq(integer, other) = integer == other
    def self.rb_big_eql(integer, other) = integer.eql?(other)
    def self.rb_big_plus(integer, other) = integer + other
    def self.rb_big_minus(integer, other) = integer - other
    def self.rb_big_mul(integer, other) = integer * other
    def self.rb_big_div(integer, other) = integer / other
    def self.rb_big_idiv(integer, other) = integer.div(other)
    def self.rb_big_modulo(integer, other) = integer % other
    def self.rb_big_divmod(integer, other) = integer.divmod(other)
    def self.rb_big_pow(integer, other) = integer**other
    def self.rb_big_and(integer, other) = integer & other
    def self.rb_big_or(integer, other) = integer | other
    def self.rb_big_xor(integer, other) = integer ^ other
    def self.rb_big_lshift(integer, count) = integer << count
    def self.rb_big_rshift(integer, count) = integer >> count

    #: () -> never
    def self.rb_num_zerodiv = raise(Numbers.divided_by_zero)
    #: (VALUE, VALUE) -> never
    def self.rb_cmperr(value, other) = raise(Errors.comparison(value, other))
    #: (VALUE, VALUE, ID) -> VALUE
    def self.rb_num_coerce_bin(left, right, operator) = Coercion.operate(left, operator, right)
    #: (VALUE, VALUE, ID) -> VALUE
    def self.rb_num_coerce_bit(left, right, operator) = Coercion.bitwise(left, operator, right)
    #: (VALUE, VALUE, ID) -> VALUE
    def self.rb_num_coerce_relop(left, right, operator) = Coercion.relate(left, operator, right)

    #: (VALUE, VALUE, ID) -> VALUE
    def self.rb_num_coerce_cmp(left, right, operator)
      pair = Coercion.optional_pair(left, right)
      pair && pair[0].__send__(operator, pair[1])
    end

    #: (VALUE, VALUE, VALUE) -> int
    def self.rb_cmpint(order, value, other)
      rb_cmperr(value, other) if Primitive.nil?(order)
      order > 0 ? 1 : (order < 0 ? -1 : 0)
    end

    def self.rb_Rational(numerator, denominator) = Kernel.Rational(numerator, denominator)
    def self.rb_rational_new(numerator, denominator) = Kernel.Rational(Convert.to_int(numerator), Convert.to_int(denominator))
    def self.rb_rational_num(rational) = rational.numerator
    def self.rb_rational_den(rational) = rational.denominator
    def self.rb_flt_rationalize(float) = float.rationalize
    def self.rb_flt_rationalize_with_prec(float, precision) = float.rationalize(precision)

    def self.rb_rational_raw(numerator, denominator)
      sign = (denominator = Convert.to_int(denominator)) < 0 ? -1 : 1
      Rationals.make(Convert.to_int(numerator) * sign, denominator * sign)
    end

    def self.rb_Complex(real, imaginary) = Kernel.Complex(real, imaginary)
    def self.rb_complex_new(real, imaginary) = Complex.rect(real, imaginary)
    def self.rb_complex_raw(real, imaginary) = Complexes.make(real, imaginary)
    def self.rb_complex_new_polar(length, angle) = Complex.polar(length, angle)
    #: (double, double) -> VALUE
    def self.rb_dbl_complex_new(real, imaginary) = Complexes.make(real, imaginary)
    def self.rb_complex_real(complex) = complex.real
    def self.rb_complex_imag(complex) = complex.imaginary
    def self.rb_complex_abs(complex) = complex.abs
    def self.rb_complex_arg(complex) = complex.arg
    def self.rb_complex_conjugate(complex) = complex.conjugate
    def self.rb_complex_uminus(complex) = -complex
    def self.rb_complex_plus(complex, other) = complex + other
    def self.rb_complex_minus(complex, other) = complex - other
    def self.rb_complex_mul(complex, other) = complex * other
    def self.rb_complex_div(complex, other) = complex / other
    def self.rb_complex_pow(complex, other) = complex**other

    #: () -> unsigned
    def self.rb_genrand_int32 = Random.rand(1 << 32)
    #: () -> double
    def self.rb_genrand_real = Random.rand
    #: (unsigned long) -> unsigned long
    def self.rb_genrand_ulong_limited(most) = Random.rand(most + 1)
    #: (VALUE) -> unsigned
    def self.rb_random_int32(random) = random.rand(1 << 32)
    #: (VALUE) -> double
    def self.rb_random_real(random) = Convert.to_double(random.rand)
    #: (VALUE, unsigned long) -> unsigned long
    def self.rb_random_ulong_limited(random, most) = Convert.to_int(random.rand(most + 1))
    #: (VALUE, long) -> VALUE
    def self.rb_random_bytes(random, count) = random.bytes(count)
  end
end
