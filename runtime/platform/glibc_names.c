/* What static libraries that were compiled for glibc call, and musl lacks. */
#include <errno.h>
#include <poll.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/select.h>
#include <syslog.h>
#include <unistd.h>

#ifndef __GLIBC__

#define STAND_IN __attribute__((weak))

STAND_IN FILE *fopen64(const char *path, const char *mode) { return fopen(path, mode); }
STAND_IN off_t lseek64(int descriptor, off_t offset, int whence) { return lseek(descriptor, offset, whence); }
STAND_IN char *__strdup(const char *text) { return strdup(text); }

/* OpenSSL goes without its asynchronous jobs if this fails. */
STAND_IN int getcontext(void *context) { return (void)context, errno = ENOSYS, -1; }
STAND_IN int setcontext(void *context) { return getcontext(context); }
STAND_IN void makecontext(void) { abort(); }

STAND_IN void __longjmp_chk(sigjmp_buf target, int value) { siglongjmp(target, value); }

/* The rest are glibc's checked forms, which take the `room` that the compiler knew of. */
static void require(int condition) {
  if (!condition) abort();
}

STAND_IN long __fdelt_chk(long descriptor) { return require(descriptor >= 0 && descriptor < FD_SETSIZE), descriptor / NFDBITS; }

STAND_IN int __poll_chk(struct pollfd *watched, nfds_t count, int milliseconds, size_t room) {
  return require(count <= room / sizeof *watched), poll(watched, count, milliseconds);
}

STAND_IN size_t __fread_chk(void *target, size_t room, size_t size, size_t count, FILE *file) {
  return require(size == 0 || count <= room / size), fread(target, size, count, file);
}

STAND_IN int __vfprintf_chk(FILE *file, int level, const char *format, va_list values) {
  return (void)level, vfprintf(file, format, values);
}

#define WITH_VALUES(statement) \
  (void)level; \
  va_list values; \
  va_start(values, format); \
  statement; \
  va_end(values)

STAND_IN int __fprintf_chk(FILE *file, int level, const char *format, ...) {
  WITH_VALUES(int length = vfprintf(file, format, values));
  return length;
}

STAND_IN int __sprintf_chk(char *target, int level, size_t room, const char *format, ...) {
  WITH_VALUES(int length = room == (size_t)-1 ? vsprintf(target, format, values) : vsnprintf(target, room, format, values));
  return require(length < 0 || (size_t)length < room), length;
}

STAND_IN void __syslog_chk(int priority, int level, const char *format, ...) { WITH_VALUES(vsyslog(priority, format, values)); }

#endif
