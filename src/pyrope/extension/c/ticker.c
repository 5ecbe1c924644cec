#include "ticker.h"

#include <pthread.h>
#include <semaphore.h>
#include <signal.h>
#include <time.h>

static sem_t orders;
static bool has_thread, has_ticked = true;
static uintptr_t nothing;
static volatile uintptr_t *volatile watched = &nothing;

static void tick(void) {
  __atomic_store_n(&has_ticked, true, __ATOMIC_SEQ_CST);
  *watched = 0;
}

static void *serve(void *unused) {
  for (;;) {
    if (sem_wait(&orders) != 0) continue;
    nanosleep(&(struct timespec){.tv_nsec = TICK_NANOSECONDS}, NULL);
    tick();
  }
  return unused;
}

static void forget_thread(void) {
  has_thread = false;
  tick();
}

static void watch_forks(void) { pthread_atfork(NULL, NULL, forget_thread); }

static bool start_thread(void) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, watch_forks);
  sem_init(&orders, 0, 0);
  sigset_t all, before;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &before);
  pthread_t thread;
  has_thread = pthread_create(&thread, NULL, serve, NULL) == 0;
  pthread_sigmask(SIG_SETMASK, &before, NULL);
  if (has_thread) pthread_detach(thread);
  return has_thread;
}

/* With no thread there is always a tick, which is slow but still lets a call be interrupted. */
bool ticker_take(void) {
  if (!__atomic_load_n(&has_ticked, __ATOMIC_SEQ_CST)) return false;
  if (has_thread || start_thread()) {
    __atomic_store_n(&has_ticked, false, __ATOMIC_SEQ_CST);
    sem_post(&orders);
  }
  return true;
}

void ticker_watch(volatile uintptr_t *word, uintptr_t value) {
  watched = word;
  __atomic_store_n(word, value, __ATOMIC_SEQ_CST);
  if (__atomic_load_n(&has_ticked, __ATOMIC_SEQ_CST)) *word = 0;
}
