/* Finding things in the tables that come with native code. */
#include <stdlib.h>

#include "native/native.h"
#include "pyrope.h"
#include "vm/image.h"

extern const NativeProgram core_native;

const NativeProgram *native_programs[4];

static void mark_links(Foreign *unused) {
  (void)unused;
  EACH_PROGRAM(native) {
    for (int index = 0; index < native->assumption_count; index++) {
      if (native->assumptions[index].kind != LINK_GLOBAL) heap_mark(native->links[index]);
    }
  }
}

Foreign *native_links_holder;

/* Returns how many are listed. */
static int list_programs(const NativeProgram *last) {
  int count = last->base ? list_programs(last->base) : 0;
  native_programs[count] = last;
  return count + 1;
}

void native_boot(void) {
  list_programs(program.native ?: &core_native);
  EACH_PROGRAM(native) {
    const uint8_t *cursor = (const uint8_t *)native->symbols;
    for (int index = 0; index < native->symbol_count; index++) {
      long length = read_integer(&cursor);
      symbol_intern((const char *)cursor, length, ENCODING_UTF8);
      cursor += length;
    }
  }
  static const ForeignType holder_type = {"links", mark_links, NULL};
  heap_add_root(&native_links_holder);
  native_links_holder = foreign_new(&holder_type, sizeof(Foreign));
  exits_boot();
}

Code *referenced_code(CodeReference reference) { return unit_code(embedded_unit(reference.unit), reference.index); }

static int compare_entries(const void *left, const void *right) {
  const NativeEntry *a = left, *b = right;
  return (a->code.unit - b->code.unit) ?: (a->code.index - b->code.index) ?: a->instruction - b->instruction;
}

static void *find_entry(NativeEntry wanted) {
  void *function = NULL;
  EACH_PROGRAM(native) {
    if (native->entry_count == 0) continue;
    const NativeEntry *found = bsearch(&wanted, native->entries, native->entry_count, sizeof wanted, compare_entries);
    if (found) function = found->function;
  }
  return function;
}

Entry native_entry(int32_t unit, int32_t index) { return (Entry)find_entry((NativeEntry){{unit, index}, -1, NULL}); }

NativeLoop native_loop_entry(const Code *code, long instruction) {
  return (NativeLoop)find_entry((NativeEntry){{code->unit->number, code->index}, instruction, NULL});
}

const PredictedClass *native_class_named(const char *path, long length) {
  EACH_PROGRAM(native) {
    for (const PredictedClass *klass = native->classes; klass < native->classes + native->class_count; klass++) {
      if (strncmp(klass->path, path, length) == 0 && !klass->path[length]) return klass;
    }
  }
  return NULL;
}

const PredictedClass *native_class_with_id(uint32_t id) {
  EACH_PROGRAM(native) {
    for (const PredictedClass *klass = native->classes; klass < native->classes + native->class_count; klass++) {
      if (klass->id == id) return klass;
    }
  }
  return NULL;
}

uint32_t native_class_id_limit(void) {
  uint32_t limit = FIRST_PREDICTED_CLASS;
  EACH_PROGRAM(native) {
    for (int index = 0; index < native->class_count; index++) {
      if (native->classes[index].id + 2 > limit) limit = native->classes[index].id + 2;
    }
  }
  return limit;
}
