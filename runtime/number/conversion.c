/* Between Integers and Floats. */
#include <float.h>
#include <math.h>
#include <stdlib.h>

#include "number/bignum.h"
#include "number/nan.h"
#include "vm/operators.h"

VALUE box_rare_float(double number) {
  static uint32_t serial;
  if (isnan(number)) return rotated_float(nan_with_identity(number, serial++));
  HeapFloat *boxed = allocate_object(TYPE_FLOAT, CLASS_Float, sizeof *boxed);
  boxed->header.flags |= FLAG_FROZEN;
  boxed->number = number;
  return (VALUE)boxed;
}

/* Ties go to even. GMP's own conversion truncates. */
double integer_to_float(Integer a) {
  if (is_fixnum(a)) return unbox_fixnum(a);
  mpz_srcptr number = VIEW(a);
  long dropped = (long)mpz_sizeinbase(number, 2) - DBL_MANT_DIG;
  if (dropped > DBL_MAX_EXP) return mpz_sgn(number) * HUGE_VAL;
  mpz_tdiv_q_2exp(scratch_other, number, dropped - 1);
  unsigned long with_half = mpz_get_ui(scratch_other), kept = with_half >> 1;
  bool is_past_half = (long)mpz_scan1(number, 0) < dropped - 1;
  if ((with_half & 1) && (is_past_half || (kept & 1))) kept++;
  return mpz_sgn(number) * ldexp(kept, dropped);
}

Integer integer_from_float(double number) {
  if (fabs(number) < 0x1p62) return box_fixnum((long)number);
  mpz_set_d(scratch_result, number);
  return integer_from_scratch(scratch_result);
}

long integer_compare_float(Integer a, double b) {
  double exact;
  if (is_fixnum(a) && word_to_exact_float(unbox_fixnum(a), &exact)) return (exact > b) - (exact < b);
  int order = mpz_cmp_d(VIEW(a), b);
  return (order > 0) - (order < 0);
}
