/* Compiled code holds CRuby's lock, so a thread of its own tells it when to let CRuby's threads and handlers run. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#pragma GCC visibility push(hidden)

#define TICK_NANOSECONDS (2 * 1000 * 1000L)

/* Whether a tick has come. Taking it orders the next, so a process that runs no compiled code has none. */
bool ticker_take(void);
/* Stores a value that the next tick will clear. */
void ticker_watch(volatile uintptr_t *word, uintptr_t value);

#pragma GCC visibility pop
