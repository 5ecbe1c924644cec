/* What the signal handlers have noted, and Ruby has yet to act on. */
#pragma once

#include <signal.h>

#include "value.h"

extern volatile sig_atomic_t has_arrivals, slice_expired;

PRIMITIVE(writes) static inline bool signals_want_attention(void) { return has_arrivals | slice_expired; }
