/* What BigDecimal needs to know of an Integer's decimal digits, without writing them out. */
#include "number/bignum.h"

/* Of the magnitude; none for zero. */
PRIMITIVE(pure) long integer_decimal_length(Integer a) {
  if (is_fixnum(a)) {
    long length = 0;
    for (unsigned long magnitude = __builtin_labs(unbox_fixnum(a)), power = 1; power <= magnitude; power *= 10)
      length++;
    return length;
  }
  long at_most = mpz_sizeinbase(VIEW(a), 10);
  mpz_ui_pow_ui(scratch_result, 10, at_most - 1);
  return at_most - (mpz_cmpabs(VIEW(a), scratch_result) < 0);
}

/* Not for zero. */
PRIMITIVE(pure) long integer_trailing_decimal_zeros(Integer a) {
  if (!mpz_divisible_ui_p(VIEW(a), 10)) return 0;
  return mpz_remove(scratch_result, VIEW(a), VIEW(box_fixnum(10)));
}
