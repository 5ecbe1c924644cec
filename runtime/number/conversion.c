/* Between Integers and Floats. */
#include <float.h>
#include <math.h>
#include <stdlib.h>

#include "number/bignum.h"

#define SMALLEST_EXPONENT (DBL_MIN_EXP - DBL_MANT_DIG)

VALUE heap_float(double number) {
  HeapFloat *boxed = allocate_object(TYPE_FLOAT, CLASS_Float, sizeof *boxed);
  boxed->header.flags |= FLAG_FROZEN;
  boxed->number = number;
  return (VALUE)boxed;
}

/* Rounds |number| * 2**exponent to the nearest double, ties to even; GMP's own conversion truncates.
 * `number` has more bits than a double, and `inexact` says that some below them were already dropped. */
static double round_magnitude(mpz_srcptr number, long exponent, bool inexact) {
  long dropped = (long)mpz_sizeinbase(number, 2) - DBL_MANT_DIG;
  if (exponent + dropped > DBL_MAX_EXP) return HUGE_VAL;
  if (exponent + dropped < SMALLEST_EXPONENT) dropped = SMALLEST_EXPONENT - exponent;
  mpz_tdiv_q_2exp(scratch_other, number, dropped - 1);
  unsigned long with_half = mpz_get_ui(scratch_other), kept = with_half >> 1;
  inexact |= (long)mpz_scan1(number, 0) < dropped - 1;
  if ((with_half & 1) && (inexact || (kept & 1))) kept++;
  return ldexp(kept, exponent + dropped);
}

double integer_to_float(Integer a) {
  if (is_fixnum(a)) return unbox_fixnum(a);
  mpz_srcptr number = VIEW(a);
  return mpz_sgn(number) * round_magnitude(number, 0, false);
}

double integer_ratio_to_float(Integer a, Integer b) {
  mpz_srcptr x = VIEW(a), y = VIEW(b);
  long x_bits = mpz_sizeinbase(x, 2), y_bits = mpz_sizeinbase(y, 2);
  if (mpz_sgn(x) == 0) return 0.0 * mpz_sgn(y);
  if (x_bits <= DBL_MANT_DIG && y_bits <= DBL_MANT_DIG) return integer_to_float(a) / integer_to_float(b);
  long scale = y_bits - x_bits + DBL_MANT_DIG + 2;
  mpz_mul_2exp(scratch_other, scale > 0 ? x : y, labs(scale));
  mpz_tdiv_qr(scratch_result, scratch_other, scale > 0 ? scratch_other : x, scale > 0 ? y : scratch_other);
  return mpz_sgn(x) * mpz_sgn(y) * round_magnitude(scratch_result, -scale, mpz_sgn(scratch_other) != 0);
}

Integer integer_from_float(double number) {
  if (fabs(number) < 0x1p62) return box_fixnum((long)number);
  mpz_set_d(scratch_result, number);
  return integer_from_scratch(scratch_result);
}

long integer_compare_float(Integer a, double b) {
  int order = mpz_cmp_d(VIEW(a), b);
  return (order > 0) - (order < 0);
}
