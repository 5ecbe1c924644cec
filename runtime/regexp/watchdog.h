/* Abandons a search on which PCRE2 has spent too long. PCRE2's own limit cannot: it starts afresh at each position in
 * the subject, and does not count the characters that a repeat passes over. The machine code that is abandoned holds
 * no lock or memory. */
#pragma once

#include <stdbool.h>

#include "platform/escape.h"

#define WATCHDOG_TICK_NANOSECONDS 5000000

typedef struct Watchdog {
  Escape escape;
  volatile long ticks_left; /* zero when no search is watched */
  bool is_ticking;
} Watchdog;

extern Watchdog watchdog;

/* Fails if the system has no timer to spare. */
bool watchdog_start(void);

/* The first tick may come at once. */
static inline bool watchdog_watch(long ticks) {
  if (!watchdog.is_ticking && !watchdog_start()) return false;
  watchdog.ticks_left = ticks;
  return true;
}

static inline void watchdog_rest(void) { watchdog.ticks_left = 0; }
