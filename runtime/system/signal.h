/* What the signal handlers have noted, and Ruby has yet to act on. */
#pragma once

#include <signal.h>

#include "heap/heap.h"

extern volatile sig_atomic_t has_arrivals, slice_expired;

PRIMITIVE(reads) static inline bool signals_want_attention(void) {
  return has_arrivals | slice_expired | heap_is_exhausted;
}
