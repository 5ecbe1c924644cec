/* Starting a process that the program cannot notice: no SIGCHLD, nothing for `wait`, and none of its descriptors. */
#include <fcntl.h>
#include <signal.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include "platform/timers.h"
#include "pyrope.h"
#include "tiering/sampler.h"
#include "vm/settings.h"

#define LOWEST_PRIORITY 19
#define KEPT_DESCRIPTOR 3
#define SECONDS_TO_FORK 2

/* Linux before 5.9 has no call for it, and older C libraries do not know that call's number. */
static void close_from(int first) {
  enum { CLOSE_RANGE = 436 };
  if (syscall(CLOSE_RANGE, first, ~0U, 0) == 0) return;
  for (long descriptor = first, limit = sysconf(_SC_OPEN_MAX); descriptor < limit; descriptor++) close(descriptor);
}

static void let_go_of_program(int kept) {
  sampler_stop();
  for (Timer timer = 0; timer < TIMER_COUNT; timer++) timer_stop(timer);
  heap_disable(true); /* finalizing a stream would flush it */
  has_booted = false; /* no interrupt runs the program's code */
  setpgid(0, 0);
  if (dup2(kept, KEPT_DESCRIPTOR) < 0 || fcntl(KEPT_DESCRIPTOR, F_SETFD, 0) < 0 || chdir("/") < 0) _exit(1);
  int nowhere = open("/dev/null", O_RDWR);
  for (int descriptor = 0; descriptor < KEPT_DESCRIPTOR; descriptor++) {
    if (dup2(nowhere, descriptor) < 0) _exit(1);
  }
  close_from(KEPT_DESCRIPTOR + 1);
}

/* A C extension's thread may have held one of the C library's locks as the process was copied. The copy would then
 * wait for ever, and the program with it. */
static void die_if_stuck(void) {
  sigset_t only_alarm;
  sigemptyset(&only_alarm);
  sigaddset(&only_alarm, SIGALRM);
  signal(SIGALRM, SIG_DFL);
  sigprocmask(SIG_UNBLOCK, &only_alarm, NULL);
  alarm(SECONDS_TO_FORK);
}

static void start_afresh(long seconds) {
  setpgid(0, 0);
  if (!settings.stress_tiers) setpriority(PRIO_PROCESS, 0, LOWEST_PRIORITY);
  /* The copy may start a timer again before its `exec`, and the timers' signal must not end it. */
  for (int number = 1; number < NSIG; number++)
    if (number != SIGVTALRM) signal(number, SIG_DFL);
  alarm(seconds);
  sigset_t none;
  sigemptyset(&none);
  sigprocmask(SIG_SETMASK, &none, NULL);
}

/* Like `fork`, and true in the copy. That has `kept` as descriptor 3 and a process group of its own, and gets SIGALRM
 * after this many seconds.
 *
 * The copy is a grandchild, since `exec` would show a child to `wait`. Its parent has no exit signal, which hides that
 * one too, and ends at once. But a container's first process adopts orphans, so there the parent stays. */
PRIMITIVE(writes) bool process_detach(long kept, long seconds) {
  bool adopts_orphans = getpid() == 1;
  sigset_t all, usual;
  sigfillset(&all);
  sigprocmask(SIG_SETMASK, &all, &usual);
  long parent = syscall(SYS_clone, 0, NULL, NULL, NULL, NULL);
  if (parent == 0) {
    die_if_stuck();
    let_go_of_program(kept);
    pid_t copy = fork();
    if (copy == 0) return start_afresh(seconds), true;
    alarm(0);
    close(KEPT_DESCRIPTOR);
    if (adopts_orphans) waitpid(copy, NULL, 0);
    _exit(0);
  }
  if (parent > 0) waitpid(adopts_orphans ? -1 : parent, NULL, __WCLONE | (adopts_orphans ? WNOHANG : 0));
  sigprocmask(SIG_SETMASK, &usual, NULL);
  return false;
}
