/* Numbers: boxing, and Integers as words in memory. */
#include "boundary.h"
#include "number/bignum.h"

API VALUE rb_int2big(intptr_t number) { return box_word(number); }
API VALUE rb_uint2big(uintptr_t number) { return number <= FIXNUM_MAX ? box_fixnum(number) : integer_from_unsigned(number); }
API VALUE rb_int2inum(intptr_t number) { return box_word(number); }
API VALUE rb_uint2inum(uintptr_t number) { return rb_uint2big(number); }
API VALUE rb_ll2inum(long long number) { return box_word(number); }
API VALUE rb_ull2inum(unsigned long long number) { return rb_uint2big(number); }
API VALUE rb_float_new(double number) { return box_float(number); }
API VALUE rb_float_new_in_heap(double number) { return box_float(number); }
API double rb_float_value(VALUE value) { return unbox_float(value); }

API VALUE rb_to_int(VALUE value) { return is_integer(value) ? value : RUBY("to_integer", value); }
API int rb_big_sign(VALUE value) { return integer_compare(value, box_fixnum(0)) >= 0; }

API double rb_num2dbl(VALUE value) {
  if (is_fixnum(value)) return unbox_fixnum(value);
  return unbox_float(is_float(value) ? value : RUBY("to_double", value));
}

/* Whether it is an Integer that a `long` holds, or with `is_unsigned` one that either kind of `long` does. */
static bool fits_word(VALUE value, bool is_unsigned) {
  if (!is_bignum(value)) return is_fixnum(value);
  const Bignum *bignum = (Bignum *)value;
  return (bignum->size == 1 && (is_unsigned || bignum->limbs[0] <= LONG_MAX)) || (bignum->size == -1 && bignum->limbs[0] <= 1UL << 63);
}

static unsigned long to_word(VALUE value, bool is_unsigned, const char *type) {
  return integer_low_word(fits_word(value, is_unsigned) ? value : RUBY("to_word", value, box_bool(is_unsigned), capi_text(type)));
}

API long rb_num2long(VALUE value) { return to_word(value, false, "long"); }
API long long rb_num2ll(VALUE value) { return to_word(value, false, "long long"); }
API unsigned long rb_num2ulong(VALUE value) { return to_word(value, true, "unsigned long"); }
API unsigned long long rb_num2ull(VALUE value) { return to_word(value, true, "unsigned long long"); }
API long rb_big2long(VALUE value) { return rb_num2long(value); }
API long long rb_big2ll(VALUE value) { return rb_num2ll(value); }
API unsigned long rb_big2ulong(VALUE value) { return rb_num2ulong(value); }
API unsigned long long rb_big2ull(VALUE value) { return rb_num2ull(value); }

API char pyrope_num2chr(VALUE value) {
  return is_string(value) && RSTRING_LEN(value) > 0 ? ((String *)value)->bytes[0] : (char)NUM2INT(value);
}

API size_t rb_absint_numwords(VALUE value, size_t word_bits, size_t *spare_bits) {
  if (word_bits == 0) return (size_t)-1;
  mpz_srcptr number = VIEW(value = rb_to_int(value));
  size_t bits = mpz_sgn(number) ? mpz_sizeinbase(number, 2) : 0, count = bits / word_bits + (bits % word_bits != 0);
  if (spare_bits) *spare_bits = count * word_bits - bits;
  return count;
}

API size_t rb_absint_size(VALUE value, int *spare_bits) {
  size_t spare, count = rb_absint_numwords(value, CHAR_BIT, &spare);
  if (spare_bits) *spare_bits = spare;
  return count;
}

typedef struct Packing {
  size_t count, size, nails;
  int order, endian; /* as GMP takes them */
} Packing;

static Packing packing_for(size_t count, size_t size, size_t nails, int flags) {
  int word_order = flags & (INTEGER_PACK_MSWORD_FIRST | INTEGER_PACK_LSWORD_FIRST);
  int byte_order = flags & (INTEGER_PACK_MSBYTE_FIRST | INTEGER_PACK_LSBYTE_FIRST | INTEGER_PACK_NATIVE_BYTE_ORDER);
  if (count > 1 && __builtin_popcount(word_order) != 1) rb_raise(rb_eArgError, "unexpected word order");
  if (__builtin_popcount(byte_order) != 1) rb_raise(rb_eArgError, "unexpected byte order");
  if (size == 0) rb_raise(rb_eArgError, "invalid wordsize: 0");
  if (nails / CHAR_BIT >= size) rb_raise(rb_eArgError, "too big nails: %zu", nails);
  int endian = byte_order == INTEGER_PACK_MSBYTE_FIRST ? 1 : byte_order == INTEGER_PACK_LSBYTE_FIRST ? -1 : 0;
  return (Packing){count, size, nails, word_order == INTEGER_PACK_MSWORD_FIRST ? 1 : -1, endian};
}

static size_t bits_of(Packing packing) { return packing.count * (packing.size * CHAR_BIT - packing.nails); }

/* Gives the sign, doubled if the number does not fit. */
API int rb_integer_pack(VALUE value, void *words, size_t count, size_t size, size_t nails, int flags) {
  Packing packing = packing_for(count, size, nails, flags);
  if (!is_integer(value)) value = rb_to_int(value);
  mpz_srcptr number = VIEW(value);
  size_t bits = bits_of(packing), word_bits = size * CHAR_BIT - nails;
  int sign = mpz_sgn(number);
  bool wraps = sign < 0 && (flags & INTEGER_PACK_2COMP);
  if (wraps) mpz_com(scratch_result, number);
  else mpz_abs(scratch_result, number);
  bool overflows = mpz_sgn(scratch_result) && mpz_sizeinbase(scratch_result, 2) > bits;
  mpz_fdiv_r_2exp(scratch_result, wraps ? number : scratch_result, bits);
  size_t used = mpz_sgn(scratch_result) ? (mpz_sizeinbase(scratch_result, 2) + word_bits - 1) / word_bits : 0;
  memset(words, 0, count * size);
  mpz_export((char *)words + (packing.order > 0 ? (count - used) * size : 0), NULL, packing.order, size, packing.endian, nails, scratch_result);
  return overflows ? 2 * sign : sign;
}

API VALUE rb_integer_unpack(const void *words, size_t count, size_t size, size_t nails, int flags) {
  Packing packing = packing_for(count, size, nails, flags);
  size_t bits = bits_of(packing);
  mpz_import(scratch_result, count, packing.order, size, packing.endian, nails, words);
  bool is_negative = flags & INTEGER_PACK_NEGATIVE;
  if (!(flags & INTEGER_PACK_2COMP)) {
    if (is_negative) mpz_neg(scratch_result, scratch_result);
  } else if (is_negative || (bits > 0 && mpz_tstbit(scratch_result, bits - 1))) {
    mpz_ui_pow_ui(scratch_other, 2, bits);
    mpz_sub(scratch_result, scratch_result, scratch_other);
  }
  return integer_from_scratch(scratch_result);
}

#define LONGS (INTEGER_PACK_LSWORD_FIRST | INTEGER_PACK_NATIVE_BYTE_ORDER | INTEGER_PACK_2COMP)

API void rb_big_pack(VALUE value, unsigned long *words, long count) { rb_integer_pack(value, words, count, sizeof *words, 0, LONGS); }
API VALUE rb_big_unpack(unsigned long *words, long count) { return rb_integer_unpack(words, count, sizeof *words, 0, LONGS); }

API VALUE rb_str_to_inum(VALUE text, int base, int is_strict) {
  StringValue(text);
  VALUE number = base >= 2 && base <= 36 && string_encoding((String *)text) <= ENCODING_US_ASCII ? integer_parse((String *)text, base, is_strict) : NIL;
  return number != NIL ? number : RUBY("parse_integer", text, box_fixnum(base), box_bool(is_strict));
}

API VALUE rb_cstr_to_inum(const char *text, int base, int is_strict) { return rb_str_to_inum(rb_str_new_cstr(text), base, is_strict); }
API VALUE rb_cstr2inum(const char *text, int base) { return rb_cstr_to_inum(text, base, base == 0); }
API VALUE rb_str2inum(VALUE text, int base) { return rb_str_to_inum(text, base, base == 0); }
