#include "platform/executable.h"

#include <elf.h>
#include <fcntl.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sys/auxv.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>

extern char _end[];

#ifdef __GLIBC__
extern char __data_start[];
static char *variables_start(void) { return __data_start; }
#else
/* musl has no name for it. Its executables are static, so their last segment holds nothing of a loader's. */
static char *variables_start(void) {
  const Elf64_Phdr *segment = (Elf64_Phdr *)getauxval(AT_PHDR) + getauxval(AT_PHNUM) - 1;
  while (segment->p_type != PT_LOAD) segment--;
  return (char *)segment->p_vaddr;
}
#endif

char *executable_variables(size_t *size) {
  char *start = variables_start();
  *size = _end - start;
  return start;
}

int executable_open(void) { return open("/proc/self/exe", O_RDONLY | O_CLOEXEC); }

#define ALLOW(call) BPF_JUMP(BPF_JMP | BPF_JEQ, call, 0, 1), BPF_STMT(BPF_RET, SECCOMP_RET_ALLOW)

void forbid_system_calls(void) {
  struct sock_filter steps[] = {
    BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
    ALLOW(SYS_madvise), ALLOW(SYS_mincore), ALLOW(SYS_clock_gettime), ALLOW(SYS_write), ALLOW(SYS_exit_group),
    ALLOW(SYS_mmap), ALLOW(SYS_mprotect), ALLOW(SYS_munmap), ALLOW(SYS_prlimit64),
    BPF_STMT(BPF_RET, SECCOMP_RET_TRAP),
  };
  setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
  prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0);
  prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &(struct sock_fprog){sizeof steps / sizeof *steps, steps});
}
