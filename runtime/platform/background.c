#include "platform/background.h"

#include <poll.h>
#include <pthread.h>
#include <semaphore.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/eventfd.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "heap/vector.h"
#include "platform/timers.h"

#define THREAD_STACK (8 * 1024 * 1024) /* C extensions run there too. Only what is touched costs memory. */
#define IDLE_WORKERS_KEPT 16

/* A Job belongs to this and to its worker. Whichever lets go last frees it. */
typedef struct Background {
  Foreign foreign;
  Job *job; /* NULL once released */
  pid_t process; /* that has the worker, or 0 if there is none */
} Background;

typedef struct Worker {
  Job *job;
  sem_t has_job;
  struct Worker *next;
} Worker;

/* A stack that workers push themselves on. Only the thread that runs Ruby pops, so it needs no lock. */
static Worker *idle_workers;
static long idle_count;
static pid_t process_of_pool;

long uninterruptible_jobs;

static void let_go(Job *job) {
  if (!__atomic_exchange_n(&job->has_one_owner, true, __ATOMIC_ACQ_REL)) return;
  if (job->type->dispose) job->type->dispose(job);
  if (job->done >= 0) close(job->done);
  free(job);
}

static void perform(Job *job) { __atomic_store_n(&job->result, job->type->perform(job), __ATOMIC_RELEASE); }

static void announce_end(Job *job) {
  bool is_counted = job->type->is_uninterruptible;
  __atomic_store_n(&job->has_ended, true, __ATOMIC_RELEASE);
  if (job->done >= 0) eventfd_write(job->done, 1);
  let_go(job);
  __atomic_fetch_sub(&uninterruptible_jobs, is_counted, __ATOMIC_RELEASE);
}

static bool rejoin_pool(Worker *worker) {
  if (__atomic_load_n(&idle_count, __ATOMIC_RELAXED) >= IDLE_WORKERS_KEPT) return false;
  __atomic_fetch_add(&idle_count, 1, __ATOMIC_RELAXED);
  worker->next = __atomic_load_n(&idle_workers, __ATOMIC_RELAXED);
  while (!__atomic_compare_exchange_n(&idle_workers, &worker->next, worker, true, __ATOMIC_RELEASE, __ATOMIC_RELAXED)) {}
  return true;
}

static void *work(void *argument) {
  Worker *worker = argument;
  pid_t thread = syscall(SYS_gettid);
  for (bool stays = true; stays;) {
    while (sem_wait(&worker->has_job) < 0) {}
    Job *job = worker->job;
    __atomic_store_n(&job->thread, thread, __ATOMIC_RELAXED);
    perform(job);
    stays = rejoin_pool(worker); /* first, so that the caller's next job finds it */
    announce_end(job);
  }
  free(worker);
  return NULL;
}

bool job_has_ended(const Job *job) { return __atomic_load_n(&job->has_ended, __ATOMIC_ACQUIRE); }

/* The signal is lost if it comes before the call, so callers repeat this. */
void job_interrupt(Job *job) {
  pid_t thread = __atomic_load_n(&job->thread, __ATOMIC_RELAXED);
  if (job_has_ended(job)) return;
  timers_interrupt_calls(true);
  if (thread) syscall(SYS_tgkill, getpid(), thread, SIGVTALRM);
  poll(&(struct pollfd){.fd = job->done, .events = POLLIN}, 1, 1);
  timers_interrupt_calls(false);
}

/* Makes the call fail with EINTR, if it has not ended. */
PRIMITIVE(writes) void background_stop(Foreign *foreign) {
  Background *call = (Background *)foreign;
  if (call->process != getpid()) return;
  call->process = 0;
  while (!call->job->type->is_uninterruptible && !job_has_ended(call->job)) job_interrupt(call->job);
}

void background_release(Foreign *foreign) {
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
static Worker *new_worker(void) {
  Worker *worker = checked_calloc(1, sizeof *worker);
  sem_init(&worker->has_job, false, 0);
  sigset_t blocked, usual;
  sigfillset(&blocked);
  sigdelset(&blocked, SIGVTALRM);
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, THREAD_STACK);
  pthread_attr_setdetachstate(&attributes, PTHREAD_CREATE_DETACHED);
  pthread_sigmask(SIG_SETMASK, &blocked, &usual);
  bool has_started = pthread_create(&(pthread_t){0}, &attributes, work, worker) == 0;
  pthread_sigmask(SIG_SETMASK, &usual, NULL);
  pthread_attr_destroy(&attributes);
  if (!has_started) free(worker);
  return has_started ? worker : NULL;
}

static Worker *take_worker(void) {
  Worker *worker = __atomic_load_n(&idle_workers, __ATOMIC_ACQUIRE);
  while (worker && !__atomic_compare_exchange_n(&idle_workers, &worker, worker->next, true, __ATOMIC_ACQUIRE, __ATOMIC_ACQUIRE)) {}
  if (worker) __atomic_fetch_sub(&idle_count, 1, __ATOMIC_RELAXED);
  return worker ?: new_worker();
}

static void forget_pool(void) {
  uninterruptible_jobs = idle_count = 0;
  idle_workers = NULL;
}

Foreign *job_start(Job *job) {
  pid_t process = getpid();
  if (!process_of_pool) pthread_atfork(NULL, NULL, forget_pool);
  if (process != process_of_pool) forget_pool(); /* after a `clone`, which runs no such handler */
  process_of_pool = process;
  Background *call = foreign_new(&background_type, sizeof *call);
  call->job = job;
  __atomic_fetch_add(&uninterruptible_jobs, job->type->is_uninterruptible, __ATOMIC_RELAXED);
  job->done = eventfd(0, EFD_CLOEXEC);
  Worker *worker = job->done >= 0 ? take_worker() : NULL;
  if (worker) {
    call->process = process;
    worker->job = job;
    sem_post(&worker->has_job);
  } else {
    perform(job);
    announce_end(job);
  }
  return &call->foreign;
}
