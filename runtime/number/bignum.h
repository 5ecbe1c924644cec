/* A bignum's layout, and the bridge between Integers and GMP. Only the files of this folder include it. */
#pragma once

#include <gmp.h>

#include "heap/heap.h"
#include "number/integer.h"

_Static_assert(__GNU_MP_RELEASE >= 60200, "GMP 6.2 is the first that writes to a number with no memory of its own");

/* Sign and magnitude, as GMP keeps them. */
typedef struct Bignum {
  Header header;
  long size; /* the count of limbs, negated for a negative number */
  mp_limb_t limbs[];
} Bignum;

/* Lets GMP read any Integer in place. */
typedef struct IntegerView {
  __mpz_struct number;
  mp_limb_t only_limb;
} IntegerView;

static ALWAYS_INLINE mpz_srcptr view_integer(IntegerView *view, Integer integer) {
  if (is_fixnum(integer)) {
    long number = unbox_fixnum(integer);
    view->only_limb = __builtin_labs(number);
    view->number = (__mpz_struct){._mp_size = (number > 0) - (number < 0), ._mp_d = &view->only_limb};
  } else {
    Bignum *bignum = (Bignum *)integer;
    view->number = (__mpz_struct){._mp_size = bignum->size, ._mp_d = bignum->limbs};
  }
  return &view->number;
}

/* Valid until the end of the enclosing block. */
#define VIEW(integer) view_integer(&(IntegerView){.only_limb = 0}, integer)

/* Where GMP writes results. They keep their memory between operations, so a small result costs no malloc. */
extern mpz_t scratch_result, scratch_other;

/* Copies a scratch number to the heap. */
Integer integer_from_scratch(mpz_ptr scratch);
