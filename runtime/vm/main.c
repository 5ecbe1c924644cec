/* A binary's entry point. */
#include <stdio.h>
#include <stdlib.h>

#include "heap/mark.h"
#include "number/integer.h"
#include "platform/memory.h"
#include "pyrope.h"
#include "vm/settings.h"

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
  char *top = __builtin_frame_address(0);
  set_stack_limit((uintptr_t)top - memory_claim_main_stack(top) + STACK_RESERVE);
  heap_boot(top);
  integers_boot();
  return run();
}
