#include "platform/background.h"

#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/eventfd.h>
#include <unistd.h>

#include "heap/vector.h"
#include "platform/timers.h"

#define THREAD_STACK (512 * 1024)

/* A Job belongs to this and to its thread. Whichever lets go last frees it. */
typedef struct Background {
  Foreign foreign;
  Job *job; /* NULL once released */
  pthread_t thread;
  pid_t process; /* that has the thread, or 0 if there is none */
} Background;

long uninterruptible_jobs;

static void let_go(Job *job) {
  if (!__atomic_exchange_n(&job->has_one_owner, true, __ATOMIC_ACQ_REL)) return;
  if (job->type->dispose) job->type->dispose(job);
  if (job->done >= 0) close(job->done);
  free(job);
}

static void *work(void *argument) {
  Job *job = argument;
  bool is_counted = job->type->is_uninterruptible;
  __atomic_store_n(&job->result, job->type->perform(job), __ATOMIC_RELEASE);
  if (job->done >= 0) eventfd_write(job->done, 1);
  let_go(job);
  __atomic_fetch_sub(&uninterruptible_jobs, is_counted, __ATOMIC_RELEASE);
  return NULL;
}

static bool is_done(const Job *job, int milliseconds) {
  return poll(&(struct pollfd){.fd = job->done, .events = POLLIN}, 1, milliseconds) > 0;
}

/* Makes the call fail with EINTR, if it has not ended. The signal is repeated, since it may come before the call. */
PRIMITIVE(writes) void background_stop(Foreign *foreign) {
  Background *call = (Background *)foreign;
  if (call->process != getpid()) return;
  call->process = 0;
  if (!is_done(call->job, 0)) {
    if (call->job->type->is_uninterruptible) return (void)pthread_detach(call->thread);
    timers_interrupt_calls(true);
    do pthread_kill(call->thread, SIGVTALRM);
    while (!is_done(call->job, 1));
    timers_interrupt_calls(false);
  }
  pthread_join(call->thread, NULL);
}

PRIMITIVE(writes) void background_release(Foreign *foreign) {
  Background *call = (Background *)foreign;
  background_stop(foreign);
  if (call->job) let_go(call->job);
  call->job = NULL;
}

PRIMITIVE(reads) long background_descriptor(Foreign *call) { return ((Background *)call)->job->done; }

/* Once it has ended. */
PRIMITIVE(writes) VALUE background_answer(Foreign *call) {
  Job *job = ((Background *)call)->job;
  long result = __atomic_load_n(&job->result, __ATOMIC_ACQUIRE);
  job->was_answered = true;
  return job->type->answer ? job->type->answer(job) : box_fixnum(result);
}

static const ForeignType background_type = {.name = "background call", .finalize = background_release};

Job *job_new(const JobType *type, const String *string, long room) {
  Job *job = checked_calloc(1, sizeof *job + string->length + room);
  job->type = type;
  job->length = string->length;
  memcpy(job->bytes, string->bytes, string->length);
  return job;
}

/* The program's signals must all reach the thread that runs Ruby. */
static bool start_thread(Background *call) {
  sigset_t blocked, usual;
  sigfillset(&blocked);
  sigdelset(&blocked, SIGVTALRM);
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, THREAD_STACK);
  pthread_sigmask(SIG_SETMASK, &blocked, &usual);
  bool has_started = pthread_create(&call->thread, &attributes, work, call->job) == 0;
  pthread_sigmask(SIG_SETMASK, &usual, NULL);
  pthread_attr_destroy(&attributes);
  return has_started;
}

static void forget_jobs(void) { uninterruptible_jobs = 0; }

Foreign *job_start(Job *job) {
  static bool has_run;
  if (!has_run) pthread_atfork(NULL, NULL, forget_jobs);
  has_run = true;
  Background *call = foreign_new(&background_type, sizeof *call);
  call->job = job;
  __atomic_fetch_add(&uninterruptible_jobs, job->type->is_uninterruptible, __ATOMIC_RELAXED);
  job->done = eventfd(0, EFD_CLOEXEC);
  if (job->done >= 0 && start_thread(call)) call->process = getpid();
  else work(job);
  return &call->foreign;
}
