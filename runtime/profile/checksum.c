#include "profile/checksum.h"

#include "number/bignum.h"
#include "string/string.h"

/* The largest prime that is a fixnum. */
#define MODULUS ((1UL << 62) - 57)

#define CHUNK_LIMBS 512

/* The bytes and a 1, as a little-endian number. Each chunk's remainder becomes the top limb of the one below it. */
long bytes_checksum(const char *bytes, size_t length) {
  mp_limb_t limbs[CHUNK_LIMBS + 1], remainder = 0;
  size_t start = length - length % sizeof remainder;
  memcpy(&remainder, bytes + start, length - start);
  remainder |= 1UL << 8 * (length - start);
  while (start > 0) {
    size_t count = start / sizeof remainder < CHUNK_LIMBS ? start / sizeof remainder : CHUNK_LIMBS;
    memcpy(limbs, bytes + (start -= count * sizeof remainder), count * sizeof remainder);
    limbs[count] = remainder;
    remainder = mpn_mod_1(limbs, count + 1, MODULUS);
  }
  return remainder;
}

PRIMITIVE(reads) long string_checksum(String *string) { return bytes_checksum(string->bytes, string->length); }
