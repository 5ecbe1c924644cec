/* The system's own locks, for an extension's own threads. */
#include "boundary.h"
#include "ruby/thread_native.h"

#define NANOSECONDS 1000000000

API rb_nativethread_id_t rb_nativethread_self(void) { return pthread_self(); }
API void rb_native_mutex_initialize(rb_nativethread_lock_t *lock) { pthread_mutex_init(lock, NULL); }
API void rb_native_mutex_destroy(rb_nativethread_lock_t *lock) { pthread_mutex_destroy(lock); }
API void rb_native_mutex_lock(rb_nativethread_lock_t *lock) { pthread_mutex_lock(lock); }
API int rb_native_mutex_trylock(rb_nativethread_lock_t *lock) { return pthread_mutex_trylock(lock); }
API void rb_native_mutex_unlock(rb_nativethread_lock_t *lock) { pthread_mutex_unlock(lock); }
API void rb_native_cond_initialize(rb_nativethread_cond_t *condition) { pthread_cond_init(condition, NULL); }
API void rb_native_cond_destroy(rb_nativethread_cond_t *condition) { pthread_cond_destroy(condition); }
API void rb_native_cond_signal(rb_nativethread_cond_t *condition) { pthread_cond_signal(condition); }
API void rb_native_cond_broadcast(rb_nativethread_cond_t *condition) { pthread_cond_broadcast(condition); }
API void rb_native_cond_wait(rb_nativethread_cond_t *condition, rb_nativethread_lock_t *lock) { pthread_cond_wait(condition, lock); }

API void rb_native_cond_timedwait(rb_nativethread_cond_t *condition, rb_nativethread_lock_t *lock, unsigned long milliseconds) {
  struct timespec end;
  clock_gettime(CLOCK_REALTIME, &end);
  end.tv_nsec += milliseconds % 1000 * (NANOSECONDS / 1000);
  end.tv_sec += milliseconds / 1000 + end.tv_nsec / NANOSECONDS;
  end.tv_nsec %= NANOSECONDS;
  pthread_cond_timedwait(condition, lock, &end);
}
