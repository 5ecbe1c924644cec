/* A binary's entry point. */
#include <stdio.h>
#include <stdlib.h>

#include "heap/mark.h"
#include "heap/pages.h"
#include "loading/saved_heap.h"
#include "native/native.h"
#include "number/integer.h"
#include "platform/memory.h"
#include "pyrope.h"
#include "vm/settings.h"

static __attribute__((noinline)) int run(bool is_saving, bool is_restored) {
  Frame root = {0};
  if (is_saving) saved_heap_write(&root);
  bool is_ready = is_restored || boot(&root);
  exits_boot();
  VALUE status = is_ready ? CALL_RUNTIME(&root, "main") : UNWIND;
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
  hashes_boot();
  bool is_saving = argc > 0 && strcmp(argv[0], SAVING_NAME) == 0, is_stressed = settings.stress_gc;
  if (is_saving) saved_heap_prepare();
  bool is_saved = !is_saving && saved_heap_find();
  /* The saved heap goes on from a collector that had the usual limits. */
  settings.stress_gc &= !is_saved;
  heap_boot(top);
  integers_boot();
  bool is_restored = is_saved && saved_heap_restore();
  if (is_saved && (settings.stress_gc = is_stressed)) heap_young_limit = 0;
  return run(is_saving, is_restored);
}
