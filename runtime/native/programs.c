/* Finding things in the tables that come with native code. */
#include <stdlib.h>

#include "native/native.h"
#include "pyrope.h"
#include "vm/image.h"
#include "vm/units.h"

extern const NativeProgram core_native;

#define PROGRAM_LIMIT 16

const NativeProgram *native_programs[PROGRAM_LIMIT + 1];
static int program_count;
int native_loaded_count;

static void mark_links(Foreign *unused) {
  (void)unused;
  EACH_PROGRAM(native) {
    for (int index = 0; index < native->assumption_count; index++) {
      if (native->assumptions[index].kind != LINK_GLOBAL) heap_mark(native->links[index]);
    }
    for (int index = 0; class_table && index < native->class_count; index++) heap_mark((VALUE)class_table[native->classes[index].id]);
  }
}

Foreign *native_links_holder;

bool native_symbols_place(const NativeProgram *native) {
  const uint8_t *cursor = (const uint8_t *)native->symbols;
  for (int index = 0; index < native->symbol_count; index++) {
    long number = read_integer(&cursor), length = read_integer(&cursor);
    if (!symbol_place((const char *)cursor, length, number)) return false;
    cursor += length;
  }
  return true;
}

static void start_program(const NativeProgram *native) {
  if (native->base) start_program(native->base);
  native_programs[program_count++] = native;
  native_symbols_place(native);
}

const NativeProgram *newest_native_program(void) { return native_programs[program_count - 1]; }

bool native_has_room(void) { return program_count < PROGRAM_LIMIT; }

void native_add(const NativeProgram *native) {
  if (native_loaded_count++) native_retire(newest_native_program());
  native_programs[program_count++] = native;
  write_barrier_all(native_links_holder);
}

void native_boot(void) {
  start_program(program.native ?: &core_native);
  static const ForeignType holder_type = {"links", mark_links, NULL};
  heap_add_root(&native_links_holder);
  native_links_holder = foreign_new(&holder_type, sizeof(Foreign));
  exits_boot();
}

Code *referenced_code(CodeReference reference) { return unit_code(numbered_unit(reference.unit), reference.index); }

static int compare_entries(const void *left, const void *right) {
  const NativeEntry *a = left, *b = right;
  return (a->code.unit - b->code.unit) ?: (a->code.index - b->code.index) ?: a->instruction - b->instruction;
}

static void *find_entry(NativeEntry wanted) {
  for (const NativeProgram *native = newest_native_program(); native && wanted.code.unit >= 0; native = native->base) {
    if (native->entry_count == 0) continue;
    const NativeEntry *found = bsearch(&wanted, native->entries, native->entry_count, sizeof wanted, compare_entries);
    if (found) return found->function;
  }
  return NULL;
}

Entry native_entry(int32_t unit, int32_t index) { return (Entry)find_entry((NativeEntry){{unit, index}, -1, NULL}); }

NativeLoop native_loop_entry(const Code *code, long instruction) {
  return (NativeLoop)find_entry((NativeEntry){{code->unit->number, code->index}, instruction, NULL});
}

static uint32_t base_of(const Module *module) {
  const Module *base = module->superclass == NIL ? NULL : (Module *)module->superclass;
  while (base && module->kind != MODULE_SINGLETON && base->id >= FIRST_PREDICTED_CLASS) base = base->superclass == NIL ? NULL : (Module *)base->superclass;
  return base ? base->id : CLASS_None;
}

/* Native code takes the base on trust, for what the instances are made of. */
bool is_predicted_as(const Module *module, const PredictedClass *predicted) {
  if (module->kind != predicted->kind) return false;
  if (module->kind == MODULE_SINGLETON) return !is_module(module->attached) && base_of(module) == predicted->base;
  const String *name = (String *)module->name;
  return module->has_permanent_name && strncmp(predicted->path, name->bytes, name->length) == 0 &&
         strlen(predicted->path) == (size_t)name->length && base_of(module) == predicted->base;
}

const PredictedClass *native_class_for(const Module *module) {
  for (const NativeProgram *native = newest_native_program(); native; native = native->base) {
    for (const PredictedClass *klass = native->classes; klass < native->classes + native->class_count; klass++) {
      if (klass->id != CLASS_Main && is_predicted_as(module, klass)) return klass;
    }
  }
  return NULL;
}

const PredictedClass *native_class_in(const NativeProgram *native, uint32_t id) {
  for (; native; native = native->base) {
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
      if (native->classes[index].id >= limit) limit = native->classes[index].id + 2;
    }
  }
  return limit;
}
