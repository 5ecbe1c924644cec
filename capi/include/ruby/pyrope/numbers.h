/* Conversions between numbers and C's types. */
#ifndef PYROPE_NUMBERS_H
#define PYROPE_NUMBERS_H 1

#define RUBY_FIXNUM_MAX (LONG_MAX / 2)
#define RUBY_FIXNUM_MIN (LONG_MIN / 2)
#ifndef FIXNUM_MAX
#define FIXNUM_MAX RUBY_FIXNUM_MAX
#define FIXNUM_MIN RUBY_FIXNUM_MIN
#endif
#define RB_POSFIXABLE(number) ((number) < RUBY_FIXNUM_MAX + 1)
#define RB_NEGFIXABLE(number) ((number) >= RUBY_FIXNUM_MIN)
#define RB_FIXABLE(number) (RB_POSFIXABLE(number) && RB_NEGFIXABLE(number))

/* A constant expression, so it serves for a `case` or a static table. */
#define RB_INT2FIX(number) (((VALUE)(long)(number) << 1) + 1)

PYROPE_INLINE long RB_FIX2LONG(VALUE fixnum) { return (long)fixnum >> 1; }
PYROPE_INLINE unsigned long RB_FIX2ULONG(VALUE fixnum) { return (unsigned long)RB_FIX2LONG(fixnum); }
PYROPE_INLINE VALUE RB_INT2NUM(int number) { return RB_INT2FIX(number); }
PYROPE_INLINE VALUE RB_UINT2NUM(unsigned number) { return RB_INT2FIX(number); }

PYROPE_INLINE VALUE RB_LONG2NUM(long number) {
  long doubled;
  return RB_UNLIKELY(__builtin_add_overflow(number, number, &doubled)) ? rb_int2big(number) : RB_INT2FIX(number);
}

PYROPE_INLINE VALUE RB_ULONG2NUM(unsigned long number) {
  return RB_LIKELY(number <= RUBY_FIXNUM_MAX) ? RB_INT2FIX(number) : rb_uint2big(number);
}

PYROPE_INLINE bool pyrope_is_between(VALUE value, long lowest, long highest) {
  return RB_LIKELY(RB_FIXNUM_P(value) && RB_FIX2LONG(value) >= lowest && RB_FIX2LONG(value) <= highest);
}

PYROPE_INLINE long RB_NUM2LONG(VALUE value) { return RB_LIKELY(RB_FIXNUM_P(value)) ? RB_FIX2LONG(value) : rb_num2long(value); }
PYROPE_INLINE long long RB_NUM2LL(VALUE value) { return RB_LIKELY(RB_FIXNUM_P(value)) ? RB_FIX2LONG(value) : rb_num2ll(value); }

PYROPE_INLINE unsigned long RB_NUM2ULONG(VALUE value) {
  return RB_LIKELY(RB_FIXNUM_P(value)) ? RB_FIX2ULONG(value) : rb_num2ulong(value);
}

PYROPE_INLINE unsigned long long RB_NUM2ULL(VALUE value) {
  return RB_LIKELY(RB_FIXNUM_P(value)) ? RB_FIX2ULONG(value) : rb_num2ull(value);
}

PYROPE_INLINE int RB_NUM2INT(VALUE value) {
  return (int)(pyrope_is_between(value, INT_MIN, INT_MAX) ? RB_FIX2LONG(value) : rb_num2int(value));
}

PYROPE_INLINE unsigned RB_NUM2UINT(VALUE value) {
  return (unsigned)(pyrope_is_between(value, INT_MIN, UINT_MAX) ? RB_FIX2ULONG(value) : rb_num2uint(value));
}

PYROPE_INLINE int rb_long2int(long number) {
  if (RB_UNLIKELY(number != (int)number)) rb_out_of_int(number);
  return (int)number;
}

/* As in runtime/value.h. */
#define PYROPE_FLOAT_OFFSET ((VALUE)0x280 << 52)

PYROPE_INLINE VALUE DBL2NUM(double number) {
  VALUE bits;
  __builtin_memcpy(&bits, &number, sizeof bits);
  bits += PYROPE_FLOAT_OFFSET;
  bits = bits << 4 | bits >> 60;
  return RB_LIKELY(RB_FLONUM_P(bits)) && RB_LIKELY(!__builtin_isnan(number)) ? bits : rb_float_new(number);
}

PYROPE_INLINE double pyrope_flonum_value(VALUE flonum) {
  VALUE bits = (flonum >> 4 | flonum << 60) - PYROPE_FLOAT_OFFSET;
  double number;
  __builtin_memcpy(&number, &bits, sizeof number);
  return number;
}

PYROPE_INLINE double RFLOAT_VALUE(VALUE value) {
  return RB_LIKELY(RB_FLONUM_P(value)) ? pyrope_flonum_value(value) : rb_float_value(value);
}

PYROPE_INLINE double RB_NUM2DBL(VALUE value) {
  return RB_LIKELY(RB_FLONUM_P(value)) ? pyrope_flonum_value(value) : rb_num2dbl(value);
}

#define RB_LONG2FIX RB_INT2FIX
#define RB_ST2FIX(code) RB_INT2FIX((long)(code) > 0 ? (long)(code) & RUBY_FIXNUM_MAX : (long)(code) | RUBY_FIXNUM_MIN)
#define RB_CHR2FIX(character) RB_INT2FIX((unsigned char)(character))
#define RB_LL2NUM RB_LONG2NUM
#define RB_ULL2NUM RB_ULONG2NUM
#define RB_SIZE2NUM RB_ULONG2NUM
#define RB_SSIZE2NUM RB_LONG2NUM
#define RB_NUM2SIZE RB_NUM2ULONG
#define RB_NUM2SSIZE RB_NUM2LONG
#define RB_FIX2INT RB_NUM2INT
#define RB_FIX2UINT RB_NUM2UINT
#define RB_FIX2SHORT rb_num2short
#define RB_NUM2SHORT rb_num2short
#define RB_NUM2USHORT rb_num2ushort
#define RB_NUM2CHR pyrope_num2chr

#define POSFIXABLE RB_POSFIXABLE
#define NEGFIXABLE RB_NEGFIXABLE
#define FIXABLE RB_FIXABLE
#define INT2FIX RB_INT2FIX
#define LONG2FIX RB_LONG2FIX
#define ST2FIX RB_ST2FIX
#define CHR2FIX RB_CHR2FIX
#define INT2NUM RB_INT2NUM
#define UINT2NUM RB_UINT2NUM
#define LONG2NUM RB_LONG2NUM
#define ULONG2NUM RB_ULONG2NUM
#define LL2NUM RB_LL2NUM
#define ULL2NUM RB_ULL2NUM
#define FIX2LONG RB_FIX2LONG
#define FIX2ULONG RB_FIX2ULONG
#define FIX2INT RB_FIX2INT
#define FIX2UINT RB_FIX2UINT
#define FIX2SHORT RB_FIX2SHORT
#define NUM2LONG RB_NUM2LONG
#define NUM2ULONG RB_NUM2ULONG
#define NUM2LL RB_NUM2LL
#define NUM2ULL RB_NUM2ULL
#define NUM2INT RB_NUM2INT
#define NUM2UINT RB_NUM2UINT
#define NUM2SHORT RB_NUM2SHORT
#define NUM2USHORT RB_NUM2USHORT
#define NUM2CHR RB_NUM2CHR
#define NUM2DBL RB_NUM2DBL

#define SIZET2NUM RB_ULONG2NUM
#define NUM2SIZET RB_NUM2ULONG
#define SSIZET2NUM RB_LONG2NUM
#define NUM2SSIZET RB_NUM2LONG
#define OFFT2NUM RB_LONG2NUM
#define NUM2OFFT RB_NUM2LONG
#define TIMET2NUM RB_LONG2NUM
#define NUM2TIMET RB_NUM2LONG
#define DEVT2NUM RB_ULONG2NUM
#define NUM2DEVT RB_NUM2ULONG
#define PIDT2NUM RB_INT2NUM
#define NUM2PIDT RB_NUM2INT
#define UIDT2NUM RB_UINT2NUM
#define NUM2UIDT RB_NUM2UINT
#define GIDT2NUM RB_UINT2NUM
#define NUM2GIDT RB_NUM2UINT
#define MODET2NUM RB_UINT2NUM
#define NUM2MODET RB_NUM2UINT
#define CLOCKID2NUM RB_INT2NUM
#define NUM2CLOCKID RB_NUM2INT

#define RUBY_INTEGER_UNIFICATION 1
#define RB_NUM_COERCE_FUNCS_NEED_OPID 1
#define USHORT2NUM RB_INT2FIX
#define rb_fix_new RB_INT2FIX
#define rb_int_new rb_int2inum
#define rb_uint_new rb_uint2inum
#define rb_big2int rb_big2long
#define rb_big2uint rb_big2ulong
#define RBIGNUM_SIGN rb_big_sign
#define RBIGNUM_POSITIVE_P RBIGNUM_SIGN
#define RBIGNUM_NEGATIVE_P(bignum) (!RBIGNUM_SIGN(bignum))

#define INTEGER_PACK_MSWORD_FIRST 0x01
#define INTEGER_PACK_LSWORD_FIRST 0x02
#define INTEGER_PACK_MSBYTE_FIRST 0x10
#define INTEGER_PACK_LSBYTE_FIRST 0x20
#define INTEGER_PACK_NATIVE_BYTE_ORDER 0x40
#define INTEGER_PACK_NATIVE INTEGER_PACK_NATIVE_BYTE_ORDER
#define INTEGER_PACK_2COMP 0x80
#define INTEGER_PACK_FORCE_BIGNUM 0x100
#define INTEGER_PACK_NEGATIVE 0x200
#define INTEGER_PACK_FORCE_GENERIC_IMPLEMENTATION 0x400
#define INTEGER_PACK_LITTLE_ENDIAN (INTEGER_PACK_LSWORD_FIRST | INTEGER_PACK_LSBYTE_FIRST)
#define INTEGER_PACK_BIG_ENDIAN (INTEGER_PACK_MSWORD_FIRST | INTEGER_PACK_MSBYTE_FIRST)

#define rb_Complex1(real) rb_Complex(real, RB_INT2FIX(0))
#define rb_Complex2 rb_Complex
#define rb_complex_new1(real) rb_complex_new(real, RB_INT2FIX(0))
#define rb_complex_add rb_complex_plus
#define rb_complex_sub rb_complex_minus
#define rb_complex_new2 rb_complex_new
#define rb_complex_raw1(real) rb_complex_raw(real, RB_INT2FIX(0))
#define rb_complex_raw2 rb_complex_raw
#define rb_Rational1(numerator) rb_Rational(numerator, RB_INT2FIX(1))
#define rb_Rational2 rb_Rational
#define rb_rational_new1(numerator) rb_rational_new(numerator, RB_INT2FIX(1))
#define rb_rational_new2 rb_rational_new
#define rb_rational_raw1(numerator) rb_rational_raw(numerator, RB_INT2FIX(1))
#define rb_rational_raw2 rb_rational_raw

#endif
