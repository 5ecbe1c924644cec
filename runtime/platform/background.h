/* Calls that may wait and that `poll` cannot watch. They run on a pool of system threads, so green threads go on. */
#pragma once

#include <sys/types.h>

#include "system/system.h"

typedef struct Job Job;

typedef struct JobType {
  /* On the system thread, so it must not touch the heap. Returns the job's `result`. */
  long (*perform)(Job *job);
  /* The result for Ruby, or NULL for the number itself. */
  VALUE (*answer)(Job *job);
  /* Frees what a result holds, on either thread. May be NULL. */
  void (*dispose)(Job *job);
  /* Whether it goes on through signals. If it is no longer wanted, it is left to finish by itself. */
  bool is_uninterruptible;
} JobType;

struct Job {
  const JobType *type;
  long operands[6], result;
  void *product;
  bool was_answered, has_one_owner, has_ended;
  pid_t thread; /* 0 until a worker has begun it */
  int done; /* a descriptor that becomes readable at the end, or -1 if it ran in place */
  long length;
  char bytes[] __attribute__((aligned(16)));
};

/* With a copy of `string` in `bytes`, followed by at least `room` zeros. */
Job *job_new(const JobType *type, const String *string, long room);

/* If the system has no thread or descriptor to spare, it runs to its end before this returns. */
Foreign *job_start(Job *job);

bool job_has_ended(const Job *job);

/* Stops the call if it has not ended, and lets go of its Job. */
PRIMITIVE(writes) void background_release(Foreign *call);

/* Tries once to make the system call that it is in fail with EINTR. */
void job_interrupt(Job *job);

/* While it is not zero, the C library's locks may be held, and only its own `fork` can make a sound copy of the process. */
extern long uninterruptible_jobs;
