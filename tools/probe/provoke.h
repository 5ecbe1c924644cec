/* Included before a program's native code. With PROVOKE_SEED set, checks fail at random, though they would have passed. */
#include <stdlib.h>

/* The gaps are of all magnitudes, so that both the first checks of a function and those deep in its loops are hit. */
static inline int is_provoked(void) {
  static unsigned short state[3];
  static long countdown, is_seeded;
  if (!is_seeded++) {
    const char *seed = getenv("PROVOKE_SEED");
    state[1] = seed ? atoi(seed) : 0;
    countdown = seed ? 0 : -1;
  }
  if (countdown-- != 0) return 0;
  long magnitude = nrand48(state) % 8;
  countdown = nrand48(state) % (2 << magnitude);
  return 1;
}

#define FAILS(condition) (is_provoked() || (condition))

/* Every run of a loop tries its vector loop. */
#define ENTRIES_TO_SKIP 0
