/* The system calls that wait in the background. Each answers with its result, or a negated errno. */
#include <fcntl.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "platform/background.h"

static Foreign *start(const JobType *type, const String *string, long first, long second) {
  Job *job = job_new(type, string, 1);
  job->operands[0] = first;
  job->operands[1] = second;
  return job_start(job);
}

static const String nothing = {.bytes = ""};

static long perform_open(Job *job) { return checked(open(job->bytes, job->operands[0] | O_CLOEXEC, job->operands[1])); }

static void close_unwanted(Job *job) {
  if (!job->was_answered && job->result >= 0) close(job->result);
}

PRIMITIVE(writes) Foreign *background_open(String *path, long flags, long permissions) {
  static const JobType type = {.perform = perform_open, .dispose = close_unwanted};
  return start(&type, path, flags, permissions);
}

static long perform_write(Job *job) { return checked(write(job->operands[0], job->bytes, job->length)); }

PRIMITIVE(writes) Foreign *background_write(long descriptor, String *string) {
  static const JobType type = {.perform = perform_write};
  return start(&type, string, descriptor, 0);
}

static long perform_lock(Job *job) { return checked(fcntl(job->operands[0], job->operands[1], job->bytes)); }

/* `lock` holds a struct flock. */
PRIMITIVE(writes) Foreign *background_lock(long descriptor, long command, String *lock) {
  static const JobType type = {.perform = perform_lock};
  return start(&type, lock, descriptor, command);
}

static long perform_sync(Job *job) { return checked((job->operands[1] ? fdatasync : fsync)(job->operands[0])); }

PRIMITIVE(writes) Foreign *background_sync(long descriptor, bool only_data) {
  static const JobType type = {.perform = perform_sync};
  return start(&type, &nothing, descriptor, only_data);
}

static long perform_wait(Job *job) {
  long pid = job->operands[0];
  siginfo_t details;
  idtype_t kind = pid > 0 ? P_PID : pid == -1 ? P_ALL : P_PGID;
  return checked(waitid(kind, pid ? labs(pid) : getpgrp(), &details, job->operands[1] | WEXITED | WNOWAIT));
}

/* Ends when `waitpid` would. It leaves the child's status to be taken, so that an interrupt cannot lose it. */
PRIMITIVE(writes) Foreign *background_await_child(long pid, long flags) {
  static const JobType type = {.perform = perform_wait};
  return start(&type, &nothing, pid, flags);
}
