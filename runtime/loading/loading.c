/* What loading code needs to know of the binary that it runs in. */
#include <errno.h>
#include <limits.h>
#include <sys/mman.h>
#include <unistd.h>

#include "string/string.h"
#include "vm/code.h"

#if defined(__x86_64__) && defined(__linux__)
#define PLATFORM "x86_64-linux"
#elif defined(__aarch64__) && defined(__linux__)
#define PLATFORM "aarch64-linux"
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

/* Renames the file that a code's unit came from. */
PRIMITIVE(writes) void code_set_path(Code *code, String *path) {
  store_reference(code->unit, &code->unit->path, (VALUE)string_frozen_copy(path));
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
