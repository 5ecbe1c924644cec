/* What BigDecimal needs to know of an Integer's decimal digits, without writing them out. */
#include <math.h>

#include "number/bignum.h"

#define WORD_POWER 10000000000000000000UL
#define WORD_DIGITS 19

/* Up to this many limbs, dividing by one word at a time is quicker than GMP's cleverer ways. */
#define FEW_LIMBS 8

static long word_length(unsigned long magnitude) {
  if (magnitude >= WORD_POWER) return WORD_DIGITS + 1;
  long length = 0;
  for (unsigned long power = 1; power <= magnitude; power *= 10) length++;
  return length;
}

static long word_trailing_zeros(unsigned long magnitude) {
  long zeros = 0;
  for (; magnitude % 10 == 0; magnitude /= 10) zeros++;
  return zeros;
}

/* Of the magnitude; none for zero. */
PRIMITIVE(pure) long integer_decimal_length(Integer a) {
  if (is_fixnum(a)) return word_length(__builtin_labs(unbox_fixnum(a)));
  long at_most = mpz_sizeinbase(VIEW(a), 10);
  /* The logarithm decides, unless the number is very near a power of ten. */
  long exponent;
  double excess = log10(fabs(mpz_get_d_2exp(&exponent, VIEW(a)))) + exponent * log10(2) - (at_most - 1);
  if (exponent < 1 << 20 && fabs(excess) > 1e-6) return at_most - (excess < 0);
  mpz_ui_pow_ui(scratch_result, 10, at_most - 1);
  return at_most - (mpz_cmpabs(VIEW(a), scratch_result) < 0);
}

/* Not for zero. */
PRIMITIVE(pure) long integer_trailing_decimal_zeros(Integer a) {
  if (is_fixnum(a)) return word_trailing_zeros(__builtin_labs(unbox_fixnum(a)));
  unsigned long rest = mpz_tdiv_ui(VIEW(a), WORD_POWER);
  if (rest != 0) return word_trailing_zeros(rest);
  if (mpz_size(VIEW(a)) > FEW_LIMBS) return mpz_remove(scratch_result, VIEW(a), VIEW(box_fixnum(10)));
  long zeros = WORD_DIGITS;
  mpz_tdiv_q_ui(scratch_result, VIEW(a), WORD_POWER);
  while ((rest = mpz_tdiv_q_ui(scratch_result, scratch_result, WORD_POWER)) == 0) zeros += WORD_DIGITS;
  return zeros + word_trailing_zeros(rest);
}
