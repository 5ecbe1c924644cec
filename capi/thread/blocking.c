/* Calls that give up the lock.
 *
 * The function runs on a worker of the pool while its green thread waits, so the other green threads go on. A callback
 * with the lock is handed back to that green thread. If there is no other thread, the function just runs in place. */
#include <pthread.h>
#include <semaphore.h>
#include <setjmp.h>
#include <sys/eventfd.h>

#include "boundary.h"
#include "platform/background.h"
#include "ruby/thread.h"

typedef struct Region {
  void *(*function)(void *), *data, *result;
  rb_unblock_function_t *unblock;
  void *unblock_data;
  int error;
  struct Handover *handover; /* NULL if it runs in place */
} Region;

/* What a worker and its green thread share. */
typedef struct Handover {
  Job *job;
  void *(*callback)(void *), *callback_data; /* the second is then the callback's result */
  bool has_callback_raised;
  sem_t callback_end;
  jmp_buf abandoned;
} Handover;

/* The region whose function this system thread is running. */
static __thread Region *current;
static pthread_t ruby_thread;

__attribute__((constructor)) static void note_ruby_thread(void) { ruby_thread = pthread_self(); }

static bool is_on_ruby_thread(void) { return pthread_equal(pthread_self(), ruby_thread); }

API int ruby_thread_has_gvl_p(void) { return !current && is_on_ruby_thread(); }
API int ruby_native_thread_p(void) { return current || is_on_ruby_thread(); }

static void run_function(Region *region) {
  current = region;
  errno = 0;
  region->result = region->function(region->data);
  region->error = errno;
  current = NULL;
}

static long perform(Job *job) {
  Region *region = job->product;
  if (!_setjmp(region->handover->abandoned)) run_function(region);
  current = NULL;
  return 0;
}

API void *rb_thread_call_with_gvl(void *(*function)(void *), void *data) {
  Region *region = current;
  if (is_on_ruby_thread()) {
    current = NULL;
    void *result = function(data);
    current = region;
    return result;
  }
  if (!region) fputs("pyrope: rb_thread_call_with_gvl() was called from a thread that is not Ruby's\n", stderr), abort();
  Handover *handover = region->handover;
  handover->callback_data = data;
  __atomic_store_n(&handover->callback, function, __ATOMIC_RELEASE);
  eventfd_write(handover->job->done, 1);
  while (sem_wait(&handover->callback_end) < 0) {}
  if (handover->has_callback_raised) _longjmp(handover->abandoned, 1); /* the exception passes through the function's frames */
  return handover->callback_data;
}

static VALUE run_callback(VALUE argument) {
  Handover *handover = (Handover *)argument;
  handover->callback_data = handover->callback(handover->callback_data);
  return Qnil;
}

/* Returns the state of the exception or jump that left it, as `rb_protect` does. */
static int serve_callback(Handover *handover) {
  int state = 0;
  while (eventfd_read(handover->job->done, &(eventfd_t){0}) < 0 && errno == EINTR) {}
  rb_protect(run_callback, (VALUE)handover, &state);
  handover->has_callback_raised = state;
  handover->callback = NULL;
  sem_post(&handover->callback_end);
  return state;
}

/* The worker uses this thread's stack, so nothing may unwind it until the function has returned. */
static VALUE run_on_worker(VALUE address) {
  static const JobType type = {.perform = perform};
  Region *region = (Region *)address;
  Handover handover = {.job = job_new(&type, &(String){.bytes = ""}, 0)};
  sem_init(&handover.callback_end, false, 0);
  region->handover = &handover;
  Job *job = handover.job;
  job->product = region;
  Foreign *call = job_start(job);
  VALUE waiter = job_has_ended(job) ? Qnil : RUBY("worker_wait", INT2FIX(job->done));
  bool needs_signals = false;
  int state = 0;
  while (!job_has_ended(job)) {
    bool was_woken = RTEST(SEND(waiter, "wait", box_bool(needs_signals)));
    needs_signals |= was_woken && region->unblock == RUBY_UBF_IO;
    if (!was_woken && __atomic_load_n(&handover.callback, __ATOMIC_ACQUIRE)) state = serve_callback(&handover);
    else if (needs_signals) job_interrupt(job);
    else if (was_woken && region->unblock && !job_has_ended(job)) region->unblock(region->unblock_data);
  }
  background_release(call);
  region->handover = NULL;
  if (state) rb_jump_tag(state);
  return Qnil;
}

API void *rb_nogvl(void *(*function)(void *), void *data, rb_unblock_function_t *unblock, void *unblock_data, int flags) {
  Region region = {.function = function, .data = data, .unblock = unblock, .unblock_data = unblock_data};
  VALUE takes_interrupts = box_bool(!(flags & RB_NOGVL_INTR_FAIL)), is_alone = RUBY("start_blocking", takes_interrupts);
  if (NIL_P(is_alone)) return NULL;
  bool was_offloaded = flags & RB_NOGVL_OFFLOAD_SAFE && RTEST(RUBY("offload", capi_action(run_on_worker, (VALUE)&region)));
  bool stops_at_signals = !unblock || unblock == RUBY_UBF_IO; /* as far as anything would stop it */
  if (!was_offloaded) RTEST(is_alone) && stops_at_signals ? run_function(&region) : (void)run_on_worker((VALUE)&region);
  RUBY("end_blocking", takes_interrupts);
  errno = region.error;
  return region.result;
}

API void *rb_thread_call_without_gvl(void *(*function)(void *), void *data, rb_unblock_function_t *unblock, void *unblock_data) {
  return rb_nogvl(function, data, unblock, unblock_data, 0);
}

API void *rb_thread_call_without_gvl2(void *(*function)(void *), void *data, rb_unblock_function_t *unblock, void *unblock_data) {
  return rb_nogvl(function, data, unblock, unblock_data, RB_NOGVL_INTR_FAIL);
}
