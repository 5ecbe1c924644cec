/* Integer arithmetic over GMP. Sums and products are written straight into the new object; the rest is copied there. */
#include "number/bignum.h"

#include <limits.h>
#include <stdlib.h>

#include "collection/array.h"
#include "collection/hash.h"
#include "heap/vector.h"
#include "number/number.h"

/* A scratch number that has grown beyond this many limbs gives its memory back. */
#define SCRATCH_KEEP_LIMIT (1 << 16)

/* GMP cannot recover from a failed allocation, and multiplies in up to this many times the product's size. */
#define WORKSPACE_FACTOR 5

/* GMP lets a number with no memory of its own be written to, so these need no setting up. */
static mp_limb_t no_limbs;
mpz_t scratch_result = {{._mp_d = &no_limbs}}, scratch_other = {{._mp_d = &no_limbs}};

static ALWAYS_INLINE Bignum *bignum_allocate(long count) {
  Bignum *bignum = allocate_object(TYPE_BIGNUM, CLASS_Integer, sizeof *bignum + count * sizeof(mp_limb_t));
  bignum->header.flags |= FLAG_FROZEN;
  return bignum;
}

static ALWAYS_INLINE bool limb_fits_fixnum(mp_limb_t limb, bool negative) {
  return limb <= (mp_limb_t)FIXNUM_MAX + negative;
}

/* Drops leading zeros, and gives a fixnum where one will do. */
static ALWAYS_INLINE Integer bignum_finish(Bignum *bignum, long count, bool negative) {
  while (count > 1 && bignum->limbs[count - 1] == 0) count--;
  mp_limb_t low = bignum->limbs[0];
  if (count == 1 && limb_fits_fixnum(low, negative)) return box_fixnum(negative ? -low : low);
  bignum->size = negative ? -count : count;
  return (Integer)bignum;
}

static ALWAYS_INLINE Integer integer_from_magnitude(unsigned __int128 magnitude, bool negative) {
  mp_limb_t low = magnitude, high = magnitude >> 64;
  if (high == 0 && limb_fits_fixnum(low, negative)) return box_fixnum(negative ? -low : low);
  Bignum *bignum = bignum_allocate(2);
  bignum->limbs[0] = low;
  bignum->limbs[1] = high;
  bignum->size = (high ? 2 : 1) * (negative ? -1 : 1);
  return (Integer)bignum;
}

static ALWAYS_INLINE Integer integer_from_wide(__int128 number) {
  return integer_from_magnitude(number < 0 ? -(unsigned __int128)number : (unsigned __int128)number, number < 0);
}

/* Succeeds below 2**126 in magnitude, which covers the 64-bit hashes and generators that most small bignums come from,
 * and leaves room for a sum. */
static ALWAYS_INLINE bool integer_to_wide(Integer integer, __int128 *result) {
  if (is_fixnum(integer)) {
    *result = unbox_fixnum(integer);
    return true;
  }
  const Bignum *bignum = (Bignum *)integer;
  long count = __builtin_labs(bignum->size);
  mp_limb_t high = count == 1 ? 0 : bignum->limbs[1];
  if (count > 2 || high >> 62) return false;
  __int128 magnitude = (__int128)high << 64 | bignum->limbs[0];
  *result = bignum->size < 0 ? -magnitude : magnitude;
  return true;
}

VALUE bignum_from_word(Word number) { return integer_from_wide(number); }
Integer integer_from_unsigned(unsigned long number) { return integer_from_magnitude(number, false); }

unsigned long integer_low_word(Integer a) {
  if (is_fixnum(a)) return unbox_fixnum(a);
  const Bignum *bignum = (Bignum *)a;
  return bignum->size < 0 ? -bignum->limbs[0] : bignum->limbs[0];
}

Integer integer_from_scratch(mpz_ptr scratch) {
  long count = mpz_size(scratch);
  bool negative = mpz_sgn(scratch) < 0;
  if (count <= 1) return integer_from_magnitude(count ? scratch->_mp_d[0] : 0, negative);
  Bignum *bignum = bignum_allocate(count);
  bignum->size = negative ? -count : count;
  memcpy(bignum->limbs, scratch->_mp_d, count * sizeof(mp_limb_t));
  if (scratch->_mp_alloc > SCRATCH_KEEP_LIMIT) mpz_realloc2(scratch, GMP_LIMB_BITS);
  return (Integer)bignum;
}

static void *allocate_for_gmp(size_t size) { return checked_realloc(NULL, size); }
static void *reallocate_for_gmp(void *memory, size_t old_size, size_t size) {
  (void)old_size;
  return checked_realloc(memory, size);
}

/* GMP's own would abort, and lose buffered output. */
void integers_boot(void) { mp_set_memory_functions(allocate_for_gmp, reallocate_for_gmp, NULL); }

bool integer_bits_fit(long bits) {
  size_t bytes = bits / CHAR_BIT;
  if (bytes < SURELY_ALLOCATED / 8) return true;
  if (bytes / sizeof(mp_limb_t) >= INT_MAX / 2 || !heap_can_allocate(bytes)) return false;
  void *volatile workspace = malloc(bytes * WORKSPACE_FACTOR);
  bool has_workspace = workspace;
  free(workspace);
  return has_workspace;
}

bool integer_product_fits(Integer a, Integer b) {
  return integer_bits_fit((mpz_size(VIEW(a)) + mpz_size(VIEW(b))) * GMP_LIMB_BITS);
}

bool bignum_equal(VALUE a, VALUE b) { return integer_compare(a, b) == 0; }

long bignum_hash_code(VALUE value) {
  const Bignum *bignum = (Bignum *)value;
  uint64_t magnitude = hash_bytes(bignum->limbs, __builtin_labs(bignum->size) * sizeof(mp_limb_t));
  return (long)(bignum->size < 0 ? ~magnitude : magnitude) >> 1;
}

long integer_compare(Integer a, Integer b) {
  if (is_fixnum(a & b)) return ((long)a > (long)b) - ((long)a < (long)b);
  int order = mpz_cmp(VIEW(a), VIEW(b));
  return (order > 0) - (order < 0);
}

static Integer add_signed(mpz_srcptr a, bool a_negative, mpz_srcptr b, bool b_negative) {
  if (mpz_cmpabs(a, b) < 0) return add_signed(b, b_negative, a, a_negative);
  long count = mpz_size(a);
  Bignum *sum = bignum_allocate(count + 1);
  if (a_negative == b_negative) sum->limbs[count] = mpn_add(sum->limbs, a->_mp_d, count, b->_mp_d, mpz_size(b));
  else sum->limbs[count] = mpn_sub(sum->limbs, a->_mp_d, count, b->_mp_d, mpz_size(b));
  return bignum_finish(sum, count + 1, a_negative);
}

Integer integer_add(Integer a, Integer b) {
  __int128 wide_a, wide_b;
  if (integer_to_wide(a, &wide_a) && integer_to_wide(b, &wide_b)) return integer_from_wide(wide_a + wide_b);
  mpz_srcptr x = VIEW(a), y = VIEW(b);
  return add_signed(x, mpz_sgn(x) < 0, y, mpz_sgn(y) < 0);
}

Integer integer_subtract(Integer a, Integer b) {
  __int128 wide_a, wide_b;
  if (integer_to_wide(a, &wide_a) && integer_to_wide(b, &wide_b)) return integer_from_wide(wide_a - wide_b);
  mpz_srcptr x = VIEW(a), y = VIEW(b);
  return add_signed(x, mpz_sgn(x) < 0, y, mpz_sgn(y) > 0);
}

Integer integer_multiply(Integer a, Integer b) {
  mpz_srcptr x = VIEW(a), y = VIEW(b);
  long x_count = mpz_size(x), y_count = mpz_size(y);
  if (x_count < y_count) return integer_multiply(b, a);
  if (y_count == 0) return box_fixnum(0);
  bool negative = (x->_mp_size ^ y->_mp_size) < 0;
  if (x_count == 1) return integer_from_magnitude((unsigned __int128)x->_mp_d[0] * y->_mp_d[0], negative);
  Bignum *product = bignum_allocate(x_count + y_count);
  if (y_count == 1) product->limbs[x_count] = mpn_mul_1(product->limbs, x->_mp_d, x_count, y->_mp_d[0]);
  else if (a == b) mpn_sqr(product->limbs, x->_mp_d, x_count);
  else mpn_mul(product->limbs, x->_mp_d, x_count, y->_mp_d, y_count);
  return bignum_finish(product, x_count + y_count, negative);
}

static Integer compute(void (*operation)(mpz_ptr, mpz_srcptr, mpz_srcptr), Integer a, Integer b) {
  operation(scratch_result, VIEW(a), VIEW(b));
  return integer_from_scratch(scratch_result);
}

static bool is_positive_fixnum(Integer a) { return is_fixnum(a) && unbox_fixnum(a) > 0; }

Integer integer_divide(Integer a, Integer b) {
  mpz_srcptr x = VIEW(a), y = VIEW(b);
  /* Where rounding down is truncating, GMP can skip the remainder. */
  return compute(mpz_sgn(x) == mpz_sgn(y) ? mpz_tdiv_q : mpz_fdiv_q, a, b);
}

Integer integer_modulo(Integer a, Integer b) {
  if (is_positive_fixnum(b)) return box_fixnum(mpz_fdiv_ui(VIEW(a), unbox_fixnum(b)));
  return compute(mpz_fdiv_r, a, b);
}

Array *integer_divmod(Integer a, Integer b) {
  mpz_fdiv_qr(scratch_result, scratch_other, VIEW(a), VIEW(b));
  VALUE parts[] = {integer_from_scratch(scratch_result), integer_from_scratch(scratch_other)};
  return array_from(parts, 2);
}

static bool is_one_limb_mask(Integer a) { return is_fixnum(a) ? unbox_fixnum(a) >= 0 : ((Bignum *)a)->size == 1; }

Integer integer_and(Integer a, Integer b) {
  if (is_one_limb_mask(b) || is_one_limb_mask(a))
    return integer_from_unsigned(integer_low_word(a) & integer_low_word(b));
  return compute(mpz_and, a, b);
}

Integer integer_or(Integer a, Integer b) {
  __int128 wide_a, wide_b;
  if (integer_to_wide(a, &wide_a) && integer_to_wide(b, &wide_b)) return integer_from_wide(wide_a | wide_b);
  return compute(mpz_ior, a, b);
}

Integer integer_xor(Integer a, Integer b) {
  __int128 wide_a, wide_b;
  if (integer_to_wide(a, &wide_a) && integer_to_wide(b, &wide_b)) return integer_from_wide(wide_a ^ wide_b);
  return compute(mpz_xor, a, b);
}

Integer integer_shift(Integer a, long count) {
  __int128 wide;
  if (count <= 0 && count > -128 && integer_to_wide(a, &wide)) return integer_from_wide(wide >> -count);
  mpz_srcptr x = VIEW(a);
  if (count < 0) mpz_fdiv_q_2exp(scratch_result, x, -count);
  else if (count > 64 || mpz_size(x) != 1) mpz_mul_2exp(scratch_result, x, count);
  else return integer_from_magnitude((unsigned __int128)x->_mp_d[0] << count, mpz_sgn(x) < 0);
  return integer_from_scratch(scratch_result);
}

long integer_bit(Integer a, long index) {
  return index >= 0 && (is_fixnum(a) ? unbox_fixnum(a) >> (index < 63 ? index : 63) & 1 : mpz_tstbit(VIEW(a), index));
}

long integer_bit_length(Integer a) {
  if (is_fixnum(a)) return 63 - __builtin_clrsbl(unbox_fixnum(a));
  mpz_srcptr x = VIEW(a);
  unsigned long bits = mpz_sizeinbase(x, 2);
  bool is_negated_power_of_two = mpz_sgn(x) < 0 && mpz_scan1(x, 0) == bits - 1;
  return bits - is_negated_power_of_two;
}

long integer_magnitude_bytes(Integer a) { return mpz_sizeinbase(VIEW(a), 256); }

Integer integer_power(Integer base, long exponent) {
  mpz_pow_ui(scratch_result, VIEW(base), exponent);
  return integer_from_scratch(scratch_result);
}

static unsigned long word_power_modulo(unsigned long base, unsigned long exponent, unsigned long modulus) {
  unsigned long result = 1 % modulus;
  for (; exponent; exponent >>= 1, base = (unsigned __int128)base * base % modulus)
    if (exponent & 1) result = (unsigned __int128)result * base % modulus;
  return result;
}

Integer integer_power_modulo(Integer base, Integer exponent, Integer modulus) {
  if (is_positive_fixnum(base) && is_fixnum(exponent) && is_fixnum(modulus))
    return box_fixnum(word_power_modulo(unbox_fixnum(base), unbox_fixnum(exponent), unbox_fixnum(modulus)));
  mpz_powm(scratch_result, VIEW(base), VIEW(exponent), VIEW(modulus));
  return integer_from_scratch(scratch_result);
}

Integer integer_sqrt(Integer a) {
  if (is_fixnum(a) && unbox_fixnum(a) < 1L << 52) return box_fixnum((long)__builtin_sqrt(unbox_fixnum(a)));
  mpz_sqrt(scratch_result, VIEW(a));
  return integer_from_scratch(scratch_result);
}

Integer integer_gcd(Integer a, Integer b) {
  if (!is_fixnum(a) || !is_positive_fixnum(b) || a == box_fixnum(0)) return compute(mpz_gcd, a, b);
  mp_limb_t magnitude = __builtin_labs(unbox_fixnum(a));
  return box_fixnum(mpn_gcd_1(&magnitude, 1, unbox_fixnum(b)));
}
