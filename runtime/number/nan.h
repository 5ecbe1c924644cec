/* A NaN is equal to nothing, so collections can match it only by identity: `[x] == [x]`, but `[x] != [x + 1]`.
 *
 * Native code unboxes Floats freely, so the identity has to be in the double. Boxing makes a fresh NaN a signalling one,
 * with a mark and a serial number as its payload. Copying keeps that. Arithmetic makes it quiet, and so fresh again.
 * A NaN with some other payload, from `unpack` or from C, is left as it is.
 */
#pragma once

#include "value.h"

#define NAN_QUIET (1UL << 51)
#define NAN_PAYLOAD (NAN_QUIET - 1)
#define NAN_SERIAL 0xffffffffUL
#define NAN_MARK (0x5a3c7UL << 32)

typedef union FloatBits {
  double number;
  uint64_t bits;
} FloatBits;

static inline bool has_nan_mark(uint64_t bits) { return (bits & NAN_PAYLOAD & ~NAN_SERIAL) == NAN_MARK; }

static inline double nan_with_identity(double nan, uint32_t serial) {
  uint64_t bits = (FloatBits){nan}.bits;
  if (!(bits & NAN_QUIET) || ((bits & NAN_PAYLOAD) && !has_nan_mark(bits))) return nan;
  return (FloatBits){.bits = (bits & ~(NAN_QUIET | NAN_PAYLOAD)) | NAN_MARK | serial}.number;
}

/* For whatever shows a double's bits, or treats a signalling NaN differently, as `pow` and `hypot` do. */
static inline double float_without_identity(double number) {
  uint64_t bits = (FloatBits){number}.bits;
  if (LIKELY(number == number) || !has_nan_mark(bits)) return number;
  return (FloatBits){.bits = (bits & ~NAN_PAYLOAD) | NAN_QUIET}.number;
}
