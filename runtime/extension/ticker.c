#include "extension/ticker.h"

#include <pthread.h>
#include <signal.h>
#include <time.h>

#include "extension/host.h"
#include "vm/context.h"

#define TICK_NANOSECONDS (50 * 1000 * 1000)
#define IDLE_TICKS 20

volatile bool ticker_is_running;

static void wait_a_tick(void) { nanosleep(&(struct timespec){.tv_nsec = TICK_NANOSECONDS}, NULL); }

static void *tick(void *unused) {
  do {
    for (int idle = 0; idle < IDLE_TICKS; idle = guest_is_busy ? 0 : idle + 1) {
      wait_a_tick();
      if (guest_is_busy) request_interrupt();
    }
    ticker_is_running = false;
    /* A call that began just then has not seen the change. Looking again spares every call a memory fence. */
    wait_a_tick();
  } while (guest_is_busy && !__atomic_exchange_n(&ticker_is_running, true, __ATOMIC_SEQ_CST));
  return unused;
}

static void forget_thread(void) { ticker_is_running = false; }
static void watch_forks(void) { pthread_atfork(NULL, NULL, forget_thread); }

void ticker_start(void) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, watch_forks);
  if (__atomic_exchange_n(&ticker_is_running, true, __ATOMIC_SEQ_CST)) return;
  sigset_t all, before;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &before);
  pthread_t thread;
  if (pthread_create(&thread, NULL, tick, NULL) == 0) pthread_detach(thread);
  else ticker_is_running = false;
  pthread_sigmask(SIG_SETMASK, &before, NULL);
}
