/* What Linux and its C library tell of the machine and the process, or do for it, beyond POSIX. */
#include <fcntl.h>
#include <sched.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/sysmacros.h>
#include <unistd.h>

#include "system/system.h"
#include "vm/program.h"

#ifdef __GLIBC__
#define LIBC_SUFFIX ""
#else
#define LIBC_SUFFIX "-musl"
#endif

#if defined(__x86_64__) && defined(__linux__)
#define PLATFORM "x86_64-linux" LIBC_SUFFIX
#elif defined(__aarch64__) && defined(__linux__)
#define PLATFORM "aarch64-linux" LIBC_SUFFIX
#else
#error "This platform has no name yet."
#endif

PRIMITIVE(allocates) String *platform_name(void) { return string_new(PLATFORM, strlen(PLATFORM), ENCODING_US_ASCII); }

/* Nil where /proc is not mounted. */
PRIMITIVE(allocates, result = String, result = nil) VALUE executable_path(void) {
  char path[PATH_MAX];
  ssize_t length = readlink("/proc/self/exe", path, sizeof path);
  return length < 0 ? NIL : (VALUE)string_new(path, length, ENCODING_UTF8);
}

/* The descriptor of a nameless file with these contents, or minus errno. */
PRIMITIVE(writes) long memory_file(String *contents) {
  int descriptor = memfd_create("embedded", MFD_CLOEXEC);
  if (descriptor < 0) return -errno;
  for (long done = 0, count; done < contents->length; done += count) {
    count = pwrite(descriptor, contents->bytes + done, contents->length - done, done);
    if (count >= 0) continue;
    int error = errno;
    close(descriptor);
    return -error;
  }
  return descriptor;
}

PRIMITIVE(writes) long processor_count(void) {
  cpu_set_t allowed;
  return sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : sysconf(_SC_NPROCESSORS_ONLN);
}

/* A descriptor that becomes readable when the process ends. */
PRIMITIVE(writes) long sys_pidfd_open(long pid) { return checked(syscall(SYS_pidfd_open, pid, 0)); }

/* Overwrites the command line that `ps` shows, taking the environment's room too once that has been moved away. */
PRIMITIVE(writes) void process_set_title(String *title) {
  static char *start, *end;
  if (!start) {
    start = end = process_argv[0];
    for (int index = 0; index < process_argc && process_argv[index] == end; index++) {
      end += strlen(end) + 1;
      process_argv[index] = strdup(process_argv[index]);
    }
    for (char **entry = environ; *entry == end; entry++) {
      end += strlen(end) + 1;
      *entry = strdup(*entry);
    }
  }
  memset(start, 0, end - start);
  memcpy(start, title->bytes, title->length < end - start ? title->length : end - start - 1);
}

static VALUE timestamp(struct statx_timestamp at) { return ARRAY_OF(box_word(at.tv_sec), box_fixnum(at.tv_nsec)); }

/* `target` is a path or a descriptor. The fields that Internal::Status names.
 * Each time is [seconds, nanoseconds]; an unknown birth time is nil. */
PRIMITIVE(writes) VALUE sys_stat(VALUE target, bool follow) {
  struct statx status;
  unsigned wanted = STATX_BASIC_STATS | STATX_BTIME;
  int result = is_string(target)
                   ? statx(AT_FDCWD, string_to_c((String *)target), follow ? 0 : AT_SYMLINK_NOFOLLOW, wanted, &status)
                   : statx(unbox_fixnum(target), "", AT_EMPTY_PATH, wanted, &status);
  if (result < 0) return last_error();
  return ARRAY_OF(box_fixnum(status.stx_mode), box_word(status.stx_size), box_word(status.stx_ino),
                  box_word(makedev(status.stx_dev_major, status.stx_dev_minor)),
                  box_word(makedev(status.stx_rdev_major, status.stx_rdev_minor)), box_fixnum(status.stx_nlink),
                  box_fixnum(status.stx_uid), box_fixnum(status.stx_gid), box_fixnum(status.stx_blksize),
                  box_word(status.stx_blocks), timestamp(status.stx_atime), timestamp(status.stx_mtime),
                  timestamp(status.stx_ctime), status.stx_mask & STATX_BTIME ? timestamp(status.stx_btime) : NIL);
}

PRIMITIVE(reads) long device_major(long device) { return major(device); }
PRIMITIVE(reads) long device_minor(long device) { return minor(device); }
