/* Making descriptors that child processes do not inherit. */
#include <fcntl.h>

#include "boundary.h"

#define LOWEST_OWN_DESCRIPTOR 3

/* CRuby keeps this to know which descriptors to close before `exec`. Pyrope needs no such bound. */
API void rb_update_max_fd(int descriptor) { (void)descriptor; }

API int rb_reserved_fd_p(int descriptor) { return (void)descriptor, false; }

API void rb_fd_fix_cloexec(int descriptor) { fcntl(descriptor, F_SETFD, descriptor < LOWEST_OWN_DESCRIPTOR ? 0 : FD_CLOEXEC); }

API int rb_cloexec_open(const char *path, int flags, mode_t permissions) { return open(path, flags | O_CLOEXEC, permissions); }

API int rb_cloexec_fcntl_dupfd(int descriptor, int lowest) {
  return fcntl(descriptor, F_DUPFD_CLOEXEC, lowest < LOWEST_OWN_DESCRIPTOR ? LOWEST_OWN_DESCRIPTOR : lowest);
}

API int rb_cloexec_dup(int descriptor) { return rb_cloexec_fcntl_dupfd(descriptor, 0); }

API int rb_cloexec_dup2(int descriptor, int target) {
  return descriptor == target ? target : dup3(descriptor, target, target < LOWEST_OWN_DESCRIPTOR ? 0 : O_CLOEXEC);
}

API int rb_cloexec_pipe(int *descriptors) { return pipe2(descriptors, O_CLOEXEC | O_NONBLOCK); }
API int rb_pipe(int *descriptors) { return rb_cloexec_pipe(descriptors); }
