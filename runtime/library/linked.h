/* The system libraries that `pyrope build --static` has linked in. Each list ends with NULL. */
#pragma once

typedef struct LinkedFunction {
  const char *name;
  void (*address)(void);
} LinkedFunction;

/* Other binaries define neither. A library is named like "libz". */
extern const char *const linked_libraries[] __attribute__((weak, visibility("default")));
extern const LinkedFunction linked_functions[] __attribute__((weak, visibility("default")));
