/* A way for a signal to cut short foreign code that never looks for interrupts, and that holds no lock or memory. */
#pragma once

#include <signal.h>

typedef struct Escape {
  void *place[5]; /* for __builtin_setjmp */
  volatile sig_atomic_t is_armed;
  volatile long signals_to_ignore;
} Escape;

extern Escape signal_escape;
