#include "platform/timers.h"

#include <pthread.h>
#include <signal.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#include "platform/processor.h"

#ifndef sigev_notify_thread_id
#define sigev_notify_thread_id _sigev_un._tid
#endif

static struct {
  TimerHandler handler; /* NULL while it is stopped */
  long nanoseconds;
  int id; /* the kernel's own, as old glibc has its timers in one more library */
} timers[TIMER_COUNT];

static void dispatch(int number, siginfo_t *details, void *state) {
  (void)number;
  unsigned timer = details->si_value.sival_int;
  if (details->si_code != SI_TIMER || timer >= TIMER_COUNT || !timers[timer].handler) return;
  timers[timer].handler(1 + details->si_overrun, interrupted_address(state));
}

void timers_interrupt_calls(bool is_wanted) {
  sigaction(SIGVTALRM, &(struct sigaction){.sa_sigaction = dispatch, .sa_flags = SA_SIGINFO | (is_wanted ? 0 : SA_RESTART)}, NULL);
}

static bool create(Timer timer) {
  struct sigevent event = {.sigev_notify = SIGEV_THREAD_ID, .sigev_signo = SIGVTALRM, .sigev_value.sival_int = timer};
  event.sigev_notify_thread_id = syscall(SYS_gettid);
  clockid_t clock = timer == TIMER_STRESS ? CLOCK_MONOTONIC : CLOCK_THREAD_CPUTIME_ID;
  if (syscall(SYS_timer_create, clock, &event, &timers[timer].id) < 0) {
    timers[timer].handler = NULL;
    return false;
  }
  struct timespec period = {.tv_nsec = timers[timer].nanoseconds};
  return syscall(SYS_timer_settime, timers[timer].id, 0, &(struct itimerspec){period, period}, NULL) == 0;
}

static void restart_after_fork(void) {
  for (Timer timer = 0; timer < TIMER_COUNT; timer++)
    if (timers[timer].handler) create(timer);
}

/* The process may have been started with the signal blocked. */
static void take_signal(void) {
  timers_interrupt_calls(false);
  sigset_t own;
  sigemptyset(&own);
  sigaddset(&own, SIGVTALRM);
  pthread_sigmask(SIG_UNBLOCK, &own, NULL);
  pthread_atfork(NULL, NULL, restart_after_fork);
}

bool timer_start(Timer timer, long nanoseconds, TimerHandler handler) {
  static bool has_signal;
  if (!has_signal) take_signal();
  has_signal = true;
  timer_stop(timer);
  timers[timer].handler = handler;
  timers[timer].nanoseconds = nanoseconds;
  return create(timer);
}

void timer_stop(Timer timer) {
  if (timers[timer].handler) syscall(SYS_timer_delete, timers[timer].id);
  timers[timer].handler = NULL;
}
