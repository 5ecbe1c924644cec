#include "regexp/watchdog.h"

#include "platform/timers.h"
#include "system/signal.h"

/* How long a search that is within its budget may keep a signal or another thread waiting. */
#define TICKS_BEFORE_YIELDING 4

Watchdog watchdog;

static sigset_t usual_mask;

/* A handler blocks its own signal while it runs. */
static bool is_inside_other_handler(void) {
  sigset_t mask;
  sigprocmask(SIG_BLOCK, NULL, &mask);
  for (int number = 1; number < NSIG; number++)
    if (number != SIGVTALRM && sigismember(&mask, number) > sigismember(&usual_mask, number)) return true;
  return false;
}

static void tick(long ticks, const void *place) {
  (void)ticks, (void)place;
  static long ticks_kept_waiting;
  ticks_kept_waiting = watchdog.ticks_left > 0 && signals_want_attention() ? ticks_kept_waiting + 1 : 0;
  if (watchdog.ticks_left == 0) return;
  if (watchdog.ticks_left > 1 && ticks_kept_waiting < TICKS_BEFORE_YIELDING) {
    watchdog.ticks_left--;
  } else if (!is_inside_other_handler()) {
    watchdog_rest();
    sigprocmask(SIG_SETMASK, &usual_mask, NULL);
    TAKE_ESCAPE(watchdog.escape);
  }
}

bool watchdog_start(void) {
  watchdog.is_ticking = timer_start(TIMER_REGEXP, WATCHDOG_TICK_NANOSECONDS, tick);
  sigprocmask(SIG_BLOCK, NULL, &usual_mask);
  return watchdog.is_ticking;
}
