/* What the rest of the runtime needs from the numbers, beside `bignum_from_word` and `box_rare_float`.
 *
 * A bignum is one frozen object of TYPE_BIGNUM and CLASS_Integer, limbs included, and never holds a fixnum's value.
 */
#pragma once

#include "value.h"

Integer integer_from_hex(const char *digits, long length);
bool bignum_equal(VALUE a, VALUE b);
long bignum_hash_code(VALUE bignum);

static inline VALUE float_from_bytes(const char *bytes) {
  double number;
  memcpy(&number, bytes, sizeof number);
  return box_float(number);
}
