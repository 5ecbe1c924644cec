/* System calls on file descriptors. */
#include <fcntl.h>
#include <poll.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/ioctl.h>
#include <time.h>
#include <unistd.h>

#include "system/system.h"

PRIMITIVE(writes) long sys_open(String *path, long flags, long permissions) {
  return checked(open(string_to_c(path), flags | O_CLOEXEC, permissions));
}

/* If the process was started with a standard descriptor closed, the next file opened would get what is printed. */
PRIMITIVE(writes) void standard_descriptors_fill(void) {
  struct pollfd standard[] = {{.fd = STDIN_FILENO}, {.fd = STDOUT_FILENO}, {.fd = STDERR_FILENO}};
  if (poll(standard, 3, 0) <= 0) return;
  for (int index = 0; index < 3; index++)
    if (standard[index].revents & POLLNVAL) open("/dev/null", O_RDONLY); /* so writing still fails */
}

PRIMITIVE(writes) long sys_close(long descriptor) { return checked(close(descriptor)); }
PRIMITIVE(reads) bool sys_isatty(long descriptor) { return isatty(descriptor); }
PRIMITIVE(writes) long sys_fsync(long descriptor) { return checked(fsync(descriptor)); }
PRIMITIVE(writes) long sys_fdatasync(long descriptor) { return checked(fdatasync(descriptor)); }
PRIMITIVE(writes) long sys_ftruncate(long descriptor, long length) { return checked(ftruncate(descriptor, length)); }
PRIMITIVE(writes) long sys_flock(long descriptor, long operation) { return checked(flock(descriptor, operation)); }
PRIMITIVE(writes) long sys_dup2(long descriptor, long target) { return checked(dup2(descriptor, target)); }

PRIMITIVE(writes) long sys_lseek(long descriptor, long offset, long whence) {
  return checked(lseek(descriptor, offset, whence));
}

PRIMITIVE(writes) long sys_fadvise(long descriptor, long offset, long length, long advice) {
  return -posix_fadvise(descriptor, offset, length, advice);
}

/* A String is passed as a buffer that the call may write into. */
static long control_argument(VALUE argument) {
  if (!is_string(argument)) return unbox_fixnum(argument);
  String *string = (String *)argument;
  string_modify(string, string->length);
  return (long)string_to_c(string);
}

PRIMITIVE(writes) Word sys_call(long number, Array *arguments) {
  long words[6] = {0};
  for (long index = 0; index < arguments->length && index < 6; index++)
    words[index] = control_argument(array_get(arguments, index));
  return checked(syscall(number, words[0], words[1], words[2], words[3], words[4], words[5]));
}

PRIMITIVE(writes) long sys_fcntl(long descriptor, long command, VALUE argument) {
  return checked(fcntl(descriptor, command, control_argument(argument)));
}

PRIMITIVE(writes) long sys_ioctl(long descriptor, long request, VALUE argument) {
  return checked(ioctl(descriptor, request, control_argument(argument)));
}

/* [reader, writer] */
PRIMITIVE(writes) VALUE sys_pipe(long flags) {
  int ends[2];
  if (pipe2(ends, flags | O_CLOEXEC) < 0) return last_error();
  return ARRAY_OF(box_fixnum(ends[0]), box_fixnum(ends[1]));
}

/* At `position`, or if that is negative at the file's own. */
PRIMITIVE(writes) long sys_write(long descriptor, String *string, long position) {
  if (position < 0) return checked(write(descriptor, string->bytes, string->length));
  return checked(pwrite(descriptor, string->bytes, string->length, position));
}

/* A binary String, empty at the end of the file. `position` is as for `sys_write`. */
PRIMITIVE(writes) VALUE sys_read(long descriptor, long length, long position) {
  char *bytes = malloc(length);
  if (!bytes) return last_error();
  long count = position < 0 ? read(descriptor, bytes, length) : pread(descriptor, bytes, length, position);
  VALUE result = count < 0 ? last_error() : (VALUE)string_new(bytes, count, ENCODING_BINARY);
  free(bytes);
  return result;
}
