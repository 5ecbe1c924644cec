/* Signals, and the time slice's timer. A handler only takes a note; Ruby acts on it in Runtime.interrupt. */
#include "system/signal.h"

#include <unistd.h>

#include "platform/timers.h"
#include "system/system.h"
#include "vm/context.h"

static volatile sig_atomic_t arrivals[NSIG];
volatile sig_atomic_t has_arrivals, slice_expired;

static void note_arrival(int number) {
  arrivals[number]++;
  has_arrivals = true;
  request_interrupt();
}

/* Unlike SIG_IGN, a handler is not passed on to other programs. */
static void discard(int number) { (void)number; }

static void note_slice(long ticks, const void *place) {
  (void)ticks, (void)place;
  slice_expired = true;
  request_interrupt();
}

static void (*const handlers[])(int) = {SIG_DFL, SIG_IGN, note_arrival, discard};

/* Returns the disposition that it had. */
PRIMITIVE(writes) long signal_dispose(long number, long disposition) {
  struct sigaction action = {.sa_handler = handlers[disposition]}, previous;
  if (sigaction(number, &action, &previous) < 0) return -errno;
  for (long index = DISPOSITION_DISCARD; index > DISPOSITION_SYSTEM; index--)
    if (previous.sa_handler == handlers[index]) return index;
  return DISPOSITION_SYSTEM;
}

static void dispose_unless_ignored(int number, int disposition) {
  if (signal_dispose(number, disposition) == DISPOSITION_IGNORE) signal_dispose(number, DISPOSITION_IGNORE);
}

PRIMITIVE(writes) void signals_start(void) {
  static const int raising[] = {SIGINT, SIGHUP, SIGTERM, SIGALRM, SIGUSR1, SIGUSR2, SIGQUIT};
  for (size_t index = 0; index < sizeof raising / sizeof *raising; index++)
    dispose_unless_ignored(raising[index], DISPOSITION_CATCH);
  dispose_unless_ignored(SIGPIPE, DISPOSITION_DISCARD);
}

/* For a child that is about to run another program: it must not act on what its parent has yet to. */
PRIMITIVE(writes) void signals_forget(void) { has_arrivals = slice_expired = false; }

PRIMITIVE(reads) bool is_signal_pending(void) { return has_arrivals; }

/* The number of a signal that has arrived, or nil. */
PRIMITIVE(writes) VALUE signal_take(void) {
  if (!has_arrivals) return NIL;
  has_arrivals = false;
  for (int number = 1; number < NSIG; number++) {
    if (!arrivals[number]) continue;
    __atomic_fetch_sub(&arrivals[number], 1, __ATOMIC_RELAXED);
    has_arrivals = true;
    return box_fixnum(number);
  }
  return NIL;
}

PRIMITIVE(writes) long sys_kill(long pid, long number) { return checked(kill(pid, number)); }

/* Ends the process as that signal does by default, if it does. */
PRIMITIVE(writes) void signal_die(long number) {
  signal(number, SIG_DFL);
  raise(number);
}

PRIMITIVE(writes, result = never) void sys_exit(long status) { _exit(status); }

PRIMITIVE(writes) void interrupt_soon(void) { request_interrupt(); }

/* Zero stops it. */
PRIMITIVE(writes) void slice_timer_set(long microseconds) {
  if (microseconds) timer_start(TIMER_SLICE, microseconds * 1000, note_slice);
  else timer_stop(TIMER_SLICE);
}

PRIMITIVE(writes) bool slice_take_expiry(void) { return __atomic_exchange_n(&slice_expired, false, __ATOMIC_RELAXED); }
