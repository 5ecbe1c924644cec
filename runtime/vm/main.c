/* A binary's entry point. */
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>

#include "heap/mark.h"
#include "number/integer.h"
#include "pyrope.h"
#include "vm/settings.h"

#define LARGEST_STACK (8UL << 20)

/* The arguments and the environment may take a quarter of the stack. */
static void set_stack_limit(const char *top) {
  struct rlimit limit;
  size_t size = getrlimit(RLIMIT_STACK, &limit) == 0 && limit.rlim_cur < LARGEST_STACK ? limit.rlim_cur : LARGEST_STACK;
  context.check_limit = context.stack_limit = (uintptr_t)top - size / 4 * 3 + STACK_RESERVE;
}

static __attribute__((noinline)) int run(void) {
  Frame root = {0};
  VALUE status = boot(&root) ? CALL_RUNTIME(&root, "main") : UNWIND;
  if (is_fixnum(status)) return unbox_fixnum(status);
  fputs("pyrope: internal error: the core library raised an exception that it could not report\n", stderr);
  if (has_type(context.pending, TYPE_OBJECT)) {
    const Array *names = ivar_names(context.pending);
    for (long index = 0; index < names->length; index++) {
      VALUE detail = ivar_get(context.pending, array_get(names, index));
      if (is_symbol(detail)) detail = (VALUE)symbol_name(detail);
      if (is_string(detail)) fprintf(stderr, "\t%.*s\n", (int)((String *)detail)->length, ((String *)detail)->bytes);
    }
  }
  return 1;
}

int main(int argc, char **argv) {
  process_argc = argc;
  process_argv = argv;
  read_settings();
  set_stack_limit(__builtin_frame_address(0));
  heap_boot(__builtin_frame_address(0));
  integers_boot();
  return run();
}
