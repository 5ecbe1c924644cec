/* Lets an extension in a binary read the embedded files. `pyrope build` points its calls of `open` and `fopen` here. */
#include <fcntl.h>

#include "boundary.h"
#include "ruby/thread.h"

/* A descriptor of a copy of the file, or -1 if the binary has none. The caller expects no collection. */
static int open_embedded(const char *path) {
  if (!path || !ruby_thread_has_gvl_p() || !capi_module || capi_is_collecting) return -1;
  bool was_disabled = heap_disable(true);
  VALUE descriptor = RUBY("open_embedded", capi_text(path));
  heap_disable(was_disabled);
  return NIL_P(descriptor) ? -1 : FIX2INT(descriptor);
}

int pyrope_open(const char *path, int flags, mode_t permissions) {
  int descriptor = (flags & (O_ACCMODE | O_CREAT | O_DIRECTORY)) == O_RDONLY ? open_embedded(path) : -1;
  return descriptor < 0 ? open(path, flags, permissions) : descriptor;
}

FILE *pyrope_fopen(const char *path, const char *mode) {
  int descriptor = mode[0] == 'r' && !strchr(mode, '+') ? open_embedded(path) : -1;
  return descriptor < 0 ? fopen(path, mode) : fdopen(descriptor, mode);
}
