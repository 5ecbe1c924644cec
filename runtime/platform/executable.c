#include "platform/executable.h"

#include <fcntl.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>

extern char __data_start[], _end[];

char *executable_variables(size_t *size) {
  *size = _end - __data_start;
  return __data_start;
}

int executable_open(void) { return open("/proc/self/exe", O_RDONLY | O_CLOEXEC); }

#define ALLOW(call) BPF_JUMP(BPF_JMP | BPF_JEQ, call, 0, 1), BPF_STMT(BPF_RET, SECCOMP_RET_ALLOW)

void forbid_system_calls(void) {
  struct sock_filter steps[] = {
    BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
    ALLOW(SYS_madvise), ALLOW(SYS_mincore), ALLOW(SYS_clock_gettime), ALLOW(SYS_write), ALLOW(SYS_exit_group),
    BPF_STMT(BPF_RET, SECCOMP_RET_TRAP),
  };
  setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
  prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0);
  prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &(struct sock_fprog){sizeof steps / sizeof *steps, steps});
}
