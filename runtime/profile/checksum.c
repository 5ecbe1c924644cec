#include "number/bignum.h"
#include "string/string.h"

/* The largest prime that is a fixnum. */
#define MODULUS ((1UL << 62) - 57)

/* As `checksum` in src/pyrope/profile/format.py. It shows that bytes have changed, and is no proof that they have not. */
PRIMITIVE(reads) long string_checksum(String *string) {
  size_t count = string->length / sizeof(mp_limb_t) + 1;
  mp_limb_t *limbs = allocate_bytes(count * sizeof *limbs);
  limbs[count - 1] = 0;
  memcpy(limbs, string->bytes, string->length);
  ((uint8_t *)limbs)[string->length] = 1;
  return mpn_mod_1(limbs, count, MODULUS);
}
